@tool
extends "base.gd"

# needs: editor

const Changes := preload("res://addons/wsrf/editor/apply/changes.gd")
const Proposal := preload("res://addons/wsrf/editor/evidence/proposal.gd")
const Survey := preload("res://addons/wsrf/editor/evidence/survey.gd")
const RELOAD := "\tget_tree().reload_current_scene()"
const REPORT := "\tWSRF.report_death()"
const AUTOSAVE := "wsrf/save/autosave"


## Gives proposals that a test has made, after some slow steps.
class GivenSurvey:
	extends Survey
	var steps_left := 0

	func step() -> bool:
		OS.delay_msec(10)
		steps_left -= 1
		return steps_left > 0

	func progress() -> float:
		return 1 - steps_left / 500.0


func before_each():
	super()
	DirAccess.remove_absolute(Changes.journal())
	var bat = scene("bat", make("Node2D", "Bat"))
	scene("cave", level_2d([make(bat, "A"), make(bat, "B")]))


func propose(file, role, node := ".", values := {}, sure := true):
	var proposal = Proposal.new(game + file, node, role, sure, "Because.")
	proposal.values = values
	return proposal


func open(proposals, steps := 0):
	var survey = GivenSurvey.new()
	survey.proposals.assign(proposals)
	survey.steps_left = steps
	var dialog = find_scripted("set_up_command.gd").open(survey)
	await frames(3)
	return dialog


func row(dialog, text) -> TreeItem:
	var item = find_type("Tree", dialog)[0].get_root()
	while item and text not in [item.get_text(0), item.get_text(2)]:
		item = item.get_next_in_tree()
	return item


func apply(dialog):
	dialog.get_ok_button().pressed.emit()
	await until(func(): return find_button("Close", dialog) != null, 30)
	dialog.hide()
	await frames(2)


func text(file):
	return FileAccess.get_file_as_string(game + file)


func actors():
	return find_type("StateComponent", EditorInterface.get_edited_scene_root())


## A headless editor can't draw the preview of a scene that it saves.
func expect_no_preview():
	expect_error('Parameter "t" is null')


func test_the_tools_menu_opens_it():
	for menu in find_type("PopupMenu"):
		var at = range(menu.item_count).map(menu.get_item_text).find("Set Up Game…")
		if at >= 0:
			menu.index_pressed.emit(at)
	await frames(3)
	assert_true(find_scripted("set_up_dialog.gd").visible)
	find_scripted("set_up_dialog.gd").hide()


func test_a_long_reading_shows_progress_and_can_be_cancelled():
	var dialog = await open([], 500)
	var bar = find_type("ProgressBar", dialog)[0]
	assert_true(bar.is_visible_in_tree() and bar.value > 0 and bar.value < 100)
	find_button("Cancel", dialog).pressed.emit()
	await frames(3)
	assert_false(is_instance_valid(dialog))


func test_only_ticked_rows_are_applied():
	var site = propose("cave.tscn", "site", "OldStatue", {built_in_interaction = false})
	var dialog = await open([propose("bat.tscn", "enemy", ".", {}, false), site])
	assert_false(row(dialog, "Enemy").is_checked(0))
	assert_eq(row(dialog, "Enemy").get_text(2), "Unsure. Because.")
	assert_eq(dialog.ok_button_text, "Apply 1")
	row(dialog, "Leave interaction to the game").set_checked(0, false)
	await apply(dialog)
	assert_false("StateComponent" in text("bat.tscn"))
	var root = await edit("cave")
	assert_true(root.get_node("OldStatue/RestSite").built_in_interaction)


func test_open_scenes_keep_their_unsaved_changes_and_show_the_marks():
	for name in ["bat", "cave"]:
		(await edit(name)).editor_description = "Unsaved"
		EditorInterface.mark_scene_as_unsaved()
	expect_no_preview()
	await apply(await open([propose("bat.tscn", "enemy")]))
	assert_eq(EditorInterface.get_edited_scene_root().name, &"Level")
	assert_eq(actors().size(), 2)
	assert_ne(actors()[0].get_scoped_id(), actors()[1].get_scoped_id())
	assert_false("StateComponent" in await save())
	for name in ["cave", "bat"]:
		assert_eq((await edit(name)).editor_description, "Unsaved")
	assert_eq(actors().size(), 1)


func test_godot_saves_the_new_nodes_as_they_were_written():
	await edit("cave")
	await save()
	var proposals = [propose("cave.tscn", "site", "OldStatue"), propose("cave.tscn", "level")]
	await apply(await open(proposals + [propose("cave.tscn", "boss", "A")]))
	var written = text("cave.tscn")
	assert_eq(await save(), written)


func test_one_undo_takes_back_scenes_settings_and_an_open_script():
	var hero = script("hero", "extends Node\nfunc die():\n%s\n" % RELOAD)
	EditorInterface.edit_script(hero)
	await frames(2)
	var code = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	code.insert_line_at(1, "var unsaved := 1")
	await edit("cave")
	var line = propose("hero.gd", "death_line", "die")
	line.line = 3
	line.old_text = RELOAD
	line.new_text = REPORT
	var settings = FileAccess.get_file_as_string("res://project.godot")
	var before = [text("bat.tscn"), code.text]
	var autosave = propose("", "setting", AUTOSAVE, {AUTOSAVE: 3})
	var dialog = await open([propose("bat.tscn", "enemy"), line, autosave])
	assert_ne(row(dialog, "− get_tree().reload_current_scene()"), null)
	assert_ne(row(dialog, "+ WSRF.report_death()"), null)
	await apply(dialog)
	for _round in 2:
		var wanted = before[1].replace(RELOAD, REPORT)
		assert_eq([text("hero.gd"), code.text, hero.source_code], [wanted, wanted, wanted])
		assert_eq([actors().size(), ProjectSettings.get_setting(AUTOSAVE)], [2, 3])
		await undo()
		await until(func(): return actors().is_empty())
		assert_eq([text("bat.tscn"), code.text], before)
		assert_eq(ProjectSettings.get_setting(AUTOSAVE), 0)
		assert_eq(FileAccess.get_file_as_string("res://project.godot"), settings)
		await frames(3)
		await redo()
		await until(func(): return not actors().is_empty())
		await frames(3)


func test_a_script_change_under_a_row_has_a_tick_of_its_own():
	script("hero", "extends Node\nfunc die():\n%s\n" % RELOAD)
	var enemy = propose("bat.tscn", "enemy")
	var edit = propose("hero.gd", "edit", "die")
	edit.sure = false
	edit.line = 3
	edit.old_text = RELOAD
	edit.new_text = REPORT
	enemy.edits.append(edit)
	var dialog = await open([enemy])
	assert_ne(row(dialog, "+ WSRF.report_death()"), null)
	assert_false(row(dialog, "Change the script").is_checked(0))
	row(dialog, "Change the script").set_checked(0, true)
	await apply(dialog)
	assert_has(text("hero.gd"), REPORT)


func test_the_last_apply_is_taken_back_later_from_a_scene_that_was_saved_again():
	await apply(await open([propose("cave.tscn", "site", "OldStatue")]))
	(await edit("cave")).editor_description = "Later"
	EditorInterface.mark_scene_as_unsaved()
	expect_no_preview()
	var dialog = await open([])
	find_button("Take Back Last Apply", dialog).pressed.emit()
	await until(func(): return actors().is_empty())
	await frames(3)
	assert_eq(EditorInterface.get_edited_scene_root().editor_description, "Later")
	assert_false("Circle" in text("cave.tscn") or "RestSite" in text("cave.tscn"))
	assert_eq(find_button("Take Back Last Apply", dialog), null)
	dialog.hide()


func test_a_read_only_file_is_named_and_its_row_can_be_unticked():
	FileAccess.set_unix_permissions(game + "cave.tscn", FileAccess.UNIX_READ_OWNER)
	var dialog = await open([propose("bat.tscn", "enemy"), propose("cave.tscn", "level")])
	dialog.get_ok_button().pressed.emit()
	await until(func(): return "cave.tscn is read-only" in dialog._details.text)
	assert_false("StateComponent" in text("bat.tscn"))
	row(dialog, "Level").set_checked(0, false)
	await apply(dialog)
	assert_has(text("bat.tscn"), "StateComponent")


## This comes last, since the editor saves the project a while after it.
func test_it_is_offered_when_the_plugin_is_first_enabled():
	for is_first in [true, false]:
		EditorInterface.set_plugin_enabled("wsrf", false)
		await frames(2)
		EditorInterface.set_plugin_enabled("wsrf", true)
		await frames(3)
		var button = find_button("Set Up Game…")
		if assert_eq(button != null, is_first) and button:
			button.pressed.emit()
			await frames(3)
			find_scripted("set_up_dialog.gd").hide()

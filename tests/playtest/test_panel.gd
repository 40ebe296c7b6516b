@tool
extends "game.gd"

# needs: editor


func open_panel():
	var panel = find_scripted("health_panel.gd")
	find_scripted("plugin.gd").make_bottom_panel_item_visible(panel)
	await frames(2)
	return panel


func test_a_finding_selects_its_node_and_its_fix_can_be_undone():
	var grows = FOE.replace("hp -= amount", "$Shape.shape.size.x += 1")
	var things = [
		hero(), thing("Gem", PICKUP % "coins"), thing("Blob", grows, StateComponent.PRESET_ENEMY)
	]
	level("yard", things)
	await edit("yard")
	var panel = await open_panel()
	find_button("Playtest", panel).pressed.emit()
	assert_true(find_button("Check Project", panel).disabled)
	assert_ne(find_button("Cancel", panel), null)
	await until(func(): return find_button("Cancel", panel) == null, 500)
	find_button("yard.tscn, Gem", panel).pressed.emit()
	assert_eq(EditorInterface.get_selection().get_selected_nodes()[0].name, &"Gem")

	find_button("Add Unique Pickup", panel).pressed.emit()
	await frames(3)
	var root = EditorInterface.get_edited_scene_root()
	assert_eq(root.scene_file_path, game + "gem.tscn")
	assert_eq(root.get_node("StateComponent").behavior_preset, StateComponent.PRESET_UNIQUE_PICKUP)
	await undo()
	assert_false(root.has_node("StateComponent"))

	find_button("Make It Local", panel).pressed.emit()
	await frames(3)
	assert_has(await save(), "resource_local_to_scene = true")
	await undo()
	assert_false("resource_local_to_scene" in await save())


func test_cancel_ends_it():
	level("yard", [hero()])
	var panel = await open_panel()
	find_button("Playtest", panel).pressed.emit()
	await frames(3)
	find_button("Cancel", panel).pressed.emit()
	assert_false(find_button("Playtest", panel).disabled)
	assert_has(
		find_type("Label", panel).map(func(label): return label.text), "Playtest was cancelled."
	)

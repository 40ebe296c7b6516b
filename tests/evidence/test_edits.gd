extends "base.gd"
## The script changes that go with a row, and what Apply makes of them.

# needs: editor-code

const Plan := preload("res://addons/wsrf/editor/apply/plan.gd")
const RELOAD := "get_tree().reload_current_scene()"


func applied(rows, title):
	assert_eq(Array(Plan.new(Array(rows, TYPE_OBJECT, "RefCounted", Survey.Proposal)).apply()), [])
	return FileAccess.get_file_as_string(game + title + ".gd")


func test_a_site_that_reloads_hands_over_to_wsrf():
	var source = "extends Area2D\nfunc activate(who):\n%s\n\nfunc faded():\n\t" + RELOAD + "\n"
	thing("bonfire", source % "\t# Sit.\n\twho.sit()\n\n\tif who:\n\t\twho.queue_free()")
	scene("big_bonfire", ["BigBonfire Area2D bonfire.gd", "Look Sprite2D"])
	var reads = 'extends Area2D\nfunc _input(it):\n\tif it.is_action("pray"):\n\t\t%s\n'
	thing("shrine", reads % RELOAD)
	var found = proposals()
	assert_false("bonfire:faded" in found or "shrine:_input" in found, "these are no deaths")
	var made = "\t# Sit.\n\tWSRF.interact(self)  # who.sit()\n\n\t# if who:\n\t\t# who.queue_free()"
	assert_eq(applied([found.bonfire, found.big_bonfire], "bonfire"), source % made)
	assert_eq(applied([found.shrine], "shrine"), reads % "WSRF.rest(self)")


func test_an_enemy_that_an_autoload_keeps_dead_is_changed_only_if_ticked():
	autoload("Graves", "extends Node")
	var source = "extends CharacterBody2D\nvar hp := 1\nfunc _ready():\n"
	source += "\tif Graves.has_meta(name): %s\nfunc die():\n\tGraves.set_meta(name, 1)\n"
	source += "\tqueue_free()\n"
	thing("slime", source % "queue_free()")
	thing("bob", HUNTER)
	var found = proposals()
	ProjectSettings.set_setting("autoload/Graves", null)
	assert_eq(found.bob.edits.size(), 0)
	var edit = found.slime.edits[0]
	assert_has(edit.reason, "Graves")
	found.bob.edits.append(edit)
	assert_eq(applied([found.bob], "slime"), source % "queue_free()")
	edit.sure = true
	assert_eq(applied([found.bob], "slime"), source % "pass")


func test_the_buttons_of_a_title_screen():
	thing("ada", WALKER)
	level("meadow", ["ada"])
	var source = """
		extends Control
		func _on_play_pressed():
			Sounds.play("click")
			get_tree().change_scene_to_file("@/meadow.tscn")  # Go.
		func _on_continue_button_pressed() -> void:
			Saves.load_game()
		func _on_options_pressed():
			get_tree().change_scene_to_file("@/options.tscn")
		"""
	file("title.gd", source)
	scene("title", ["Title Control title.gd", "Play Button"])
	start_in("title")
	var edits = proposals()["wsrf/game/title_scene"].to_dictionary().edits
	assert_eq(
		edits.map(func(it): return [it.line, it.new_text, it.sure]),
		[[4, "\tWSRF.start_game()  # Go.", false], [6, "\tWSRF.continue_game()", false]]
	)

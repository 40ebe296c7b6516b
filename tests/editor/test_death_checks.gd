@tool
extends "base.gd"

# needs: editor


func findings_for(values: Dictionary) -> Array:
	var hero = player_3d()
	hero.set_script(write_script("res://made/hero.gd", "extends CharacterBody3D\nvar souls := 0"))
	hero.add_child(state(values.merged({behavior_preset = StateComponent.PRESET_PLAYER})))
	return WSRFEditor.health_check(await edit("level%d" % randi(), level_3d([hero])))


func add_autoload(saved: Array):
	write_script("res://made/bank.gd", "extends Node\nvar gold := 0.0\nvar title := ''")
	ProjectSettings.set_setting("autoload/Bank", "*res://made/bank.gd")
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray(saved))


func test_sound_entries_and_the_ready_made_scene_are_clean():
	add_autoload(["Bank"])
	var values := {
		dropped_properties = ["souls", "/root/Bank:gold", "position:x"],
		drop_scene = "res://addons/wsrf/scenes/drop_3d.tscn"
	}
	assert_eq(codes(await findings_for(values)), [])


func test_each_fault_is_found_and_fixed():
	add_autoload(["Bank"])
	var faults := [
		[{dropped_properties = ["sols"]}, "broken_path"],
		[{dropped_properties = ["velocity"]}, "broken_drop"],
		[{dropped_properties = ["/root/Bank:title"]}, "broken_drop"],
		[{dropped_properties = ["/root/Bank:silver"]}, "broken_drop"],
		[{dropped_properties = ["/root/Bnak:gold"]}, "broken_drop"],
		[{drop_scene = "res://addons/wsrf/scenes/drop_2d.tscn"}, "broken_drop"],
		[{drop_scene = "res://made/gone.tscn"}, "broken_drop"],
	]
	for fault in faults:
		var findings := await findings_for(fault[0])
		if assert_eq(codes(findings), [fault[1]], str(fault[0])):
			findings[0].fix()
			assert_eq(codes(WSRFEditor.health_check(EditorInterface.get_edited_scene_root())), [])


func test_an_autoload_that_is_not_saved():
	add_autoload([])
	var findings := await findings_for({dropped_properties = ["/root/Bank:gold"]})
	assert_eq(codes(findings), ["unsaved_drop"])


func test_a_hazard_that_can_catch_nobody():
	var pit = make("Area3D", "Pit", [WSRFHazard.new()])
	pit.collision_mask = 4
	var hero = player_3d()
	hero.add_to_group("player", true)
	var root = await edit("pit", level_3d([hero, pit, WSRFHazard.new()]))
	var findings = WSRFEditor.health_check(root)
	assert_eq(codes(findings), ["missing_area", "harmless_hazard"])
	findings[1].fix()
	assert_eq(codes(WSRFEditor.health_check(root)), ["missing_area"])

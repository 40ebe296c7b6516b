@tool
extends "base.gd"

# needs: editor

const CHECK := ["-s", "addons/wsrf/editor/check.gd", "--"]

var root: Node
var site: RestSite


## A level in which nothing is wrong.
func open_sound_level(name := "level", more := []):
	var bat = make("Node3D", "Bat", [state({behavior_preset = StateComponent.PRESET_ENEMY})])
	root = await edit(name, level_3d([player_3d(), bat] + more))
	site = (
		WSRFEditor
		. make_rest_site([root.get_node("OldStatue")], 0, {player = root.get_node("Hero")})[0]
	)


func raises(code, severity, node):
	var findings = WSRFEditor.health_check(root)
	if not assert_eq(codes(findings), [code], str(findings)):
		return null
	assert_eq([findings[0].severity, findings[0].node], [severity, node], code)
	return findings[0]


## The check edits nothing, the fix clears the finding, and one undo takes the fix back.
func raises_and_fixes(code, severity, node):
	var before = await save()
	var finding = raises(code, severity, node)
	assert_eq(await save(), before)
	if finding and assert_true(finding.can_fix(), code):
		finding.fix()
		await frames(2)
		assert_eq(codes(WSRFEditor.health_check(root)), [], code)
		await undo()
		assert_eq(await save(), before, code)
		await redo()


func raises_without_fix(code, severity, node):
	var finding = raises(code, severity, node)
	assert_false(finding != null and finding.can_fix())
	return finding.message if finding else ""


func test_what_the_tools_make_is_clean():
	await open_sound_level()
	await save()
	for subject in [site, root, null]:
		assert_eq(codes(WSRFEditor.health_check(subject)), [])


func test_identity():
	await open_sound_level()
	root.get_node("OldStatue/StateComponent").free()
	await raises_and_fixes("no_state_component", "error", site)
	var component = root.get_node("Bat/State")
	component.stable_id = ""
	await raises_and_fixes("empty_id", "error", component)
	component.stable_id = root.get_node("OldStatue/StateComponent").stable_id
	await raises_and_fixes("duplicate_id", "error", component)


func test_two_instances_with_one_key():
	var bat = scene("bat", make("Node3D", "Bat", [state()]))
	await open_sound_level("level", [make(bat, "A"), make(bat, "B")])
	root.get_node("B").set_meta("_wsrf_key", "A")
	await raises_and_fixes("duplicate_id", "error", root.get_node("B"))


func test_two_worlds_with_one_id():
	scene("other", make("Node", "Other", [make("WSRFWorld", "World", [], {world_id = "keep"})]))
	await open_sound_level("level", [make("WSRFWorld", "World", [], {world_id = "keep"})])
	assert_has(
		raises_without_fix("duplicate_world_id", "error", root.get_node("World")), "other.tscn"
	)


func test_project_settings():
	await open_sound_level()
	ProjectSettings.set_setting("wsrf/worlds/redirects", {"a": "b", "b": "a"})
	assert_has(raises_without_fix("redirect_cycle", "error", null), "a -> b -> a")
	ProjectSettings.set_setting("wsrf/worlds/redirects", {"a": "b"})
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_BOTH)
	raises_without_fix("no_bridge", "error", null)
	var bridge = script("bridge", "func _save_project(_data, _slot):\n\treturn true")
	ProjectSettings.set_setting("wsrf/bridge/script", bridge.resource_path)
	assert_eq(codes(WSRFEditor.health_check(root)), [])


func test_a_redirect_cycle_that_mixes_a_path_and_a_uid():
	await open_sound_level()
	await save()
	await scan()
	var path = root.scene_file_path
	var uid = ResourceUID.path_to_uid(path)
	assert_has(uid, "uid://")
	for cycle in [{path: "keep", "keep": uid}, {uid: "keep", "keep": path}]:
		ProjectSettings.set_setting("wsrf/worlds/redirects", cycle)
		assert_has(raises_without_fix("redirect_cycle", "error", null), "keep -> " + uid)
	ProjectSettings.set_setting("wsrf/worlds/redirects", {path: uid})
	assert_eq(codes(WSRFEditor.health_check(root)), [], "a path may lead to its own UID")


func test_a_level_that_another_scene_swaps_in():
	await open_sound_level("level_1")
	var changes = 'extends Node\nfunc go():\n\tget_tree().change_scene_to_file("%slevel_1.tscn")'
	write_file(game + "title.gd", changes % game)
	assert_eq(codes(WSRFEditor.health_check(root)), [])
	var swaps = 'extends Node\nfunc go(n):\n\tadd_child(load("GAMElevel_%d.tscn" % n).instantiate())'
	write_file(game + "main.gd", swaps.replace("GAME", game))
	raises("no_world", "warning", root)
	DirAccess.remove_absolute(game + "main.gd")

	var holds = "extends Node\n@export var level: PackedScene\n"
	holds += "func go():\n\tadd_child(level.instantiate())"
	var values = {script = script("holder", holds), level = load(root.scene_file_path)}
	scene("holder", make("Node", "Holder", [], values))
	await raises_and_fixes("no_world", "warning", root)


func test_a_sites_own_values():
	await open_sound_level()
	var component = root.get_node("OldStatue/StateComponent")
	component.persistence = StateComponent.PERSISTENCE_RESETTABLE
	await raises_and_fixes("not_persistent", "warning", component)
	site.region = ""
	await raises_and_fixes("no_region", "error", site)
	site.thumbnail = game + "gone.png"
	await raises_and_fixes("missing_thumbnail", "warning", site)


func test_a_region_in_which_nothing_responds():
	await open_sound_level()
	site.region = "Castle"
	root.get_node("Bat/State").regions = ["CastleGate"]
	raises_without_fix("empty_region", "warning", site)
	var enemy = make("Node", "Rat", [state({behavior_preset = StateComponent.PRESET_ENEMY})])
	scene(
		"crypt",
		make("Node", "Crypt", [enemy, make("WSRFRegion", "R", [], {regions = ["castle.Crypt"]})])
	)
	assert_eq(codes(WSRFEditor.health_check(root)), [], "a region spans levels")


func test_an_actor_that_a_rest_leaves_alone_does_not_count_as_responding():
	await open_sound_level()
	var component = root.get_node("Bat/State")
	var changes = {
		persistence = StateComponent.PERSISTENCE_PERSISTENT,
		reset_reasons = PackedStringArray([WSRF.REASON_PLAYER_DEATH]),
		is_player = true,
	}
	for property in changes:
		var before = component.get(property)
		component.set(property, changes[property])
		assert_has(codes(WSRFEditor.health_check(site)), "empty_region", property)
		component.set(property, before)
	component.persistence = StateComponent.PERSISTENCE_ONE_SHOT
	assert_eq(codes(WSRFEditor.health_check(site)), [], "it resets until it is consumed")


func test_missing_helpers():
	await open_sound_level()
	for name in ["RespawnPoint", "ArrivalPoint"]:
		root.get_node("OldStatue/" + name).free()
		await raises_and_fixes("missing_marker", "warning", site)
	root.get_node("OldStatue/ProximityArea").free()
	await raises_and_fixes("missing_area", "error", site)


func test_a_marker_in_a_wall_or_over_a_void_in_3d():
	var csg = {size = Vector3(2, 4, 2), position = Vector3(-6, 1, 0), use_collision = true}
	var walls = [
		block_3d("Wall", Vector3(2, 4, 2), Vector3(6, 1, 0)), make("CSGBox3D", "Csg", [], csg)
	]
	await open_sound_level("level", walls)
	var marker = site.get_node(site.respawn_point)
	for x in [6, -6]:
		marker.global_position = Vector3(x, 0, 0)
		await raises_and_fixes("marker_in_wall", "warning", marker)
	marker.global_position = Vector3(30, 0, 0)
	await raises_and_fixes("marker_over_void", "warning", marker)

	marker.global_position = Vector3(-6, 0, 0)
	await save()
	EditorInterface.close_scene()
	await frames(2)
	assert_eq(codes(WSRFEditor.health_check()), ["marker_in_wall"], "with the scene closed")


func test_a_marker_in_a_wall_or_over_a_void_in_2d():
	var bat = make("Node2D", "Bat", [state({behavior_preset = StateComponent.PRESET_ENEMY})])
	root = await edit("level", level_2d([bat, make("CharacterBody2D", "Hero")]))
	site = (
		WSRFEditor
		. make_rest_site([root.get_node("OldStatue")], 0, {player = root.get_node("Hero")})[0]
	)
	var marker = site.get_node(site.arrival_point)
	marker.global_position = Vector2(600, 440)
	await raises_and_fixes("marker_in_wall", "warning", marker)
	marker.global_position = Vector2(2000, 400)
	await raises_and_fixes("marker_over_void", "warning", marker)


func test_no_player():
	await open_sound_level()
	root.get_node("Hero").free()
	raises_without_fix("no_player", "warning", site)
	var hero = make("Node3D", "Hero")
	hero.add_to_group("Player", true)
	scene("hero", hero)
	assert_eq(codes(WSRFEditor.health_check(root)), [])


func test_a_player_that_only_another_level_has_marked():
	var hero = scene("hero", player_3d())
	var marked = make(hero, "Hero", [state({behavior_preset = StateComponent.PRESET_PLAYER})])
	scene("first", make("Node3D", "First", [marked]))
	await open_sound_level("second", [make(hero, "Unmarked")])
	root.get_node("Hero").free()
	await raises_and_fixes("unmarked_player", "warning", root.get_node("Unmarked"))


func test_set_up():
	await open_sound_level()
	site.actions[0].required_tags = "Quest and ("
	assert_has(raises_without_fix("bad_tag_query", "error", site), "column")
	site.actions[0].required_tags = ""
	site.actions[0].id = ""
	raises_without_fix("empty_action_id", "error", site)
	site.actions[0].id = "leave"
	raises_without_fix("duplicate_action_id", "error", site)
	site.actions[0].id = "rest"
	WSRFEditor.save_profile(site, game + "fire.tres")
	root = await reopen()
	site = root.get_node("OldStatue/RestSite")
	DirAccess.remove_absolute(game + "fire.tres")
	raises_without_fix("broken_profile", "error", site)


func test_actors():
	var source = "extends Node3D\nvar hp := 9\nvar friend: Node\nvar on_hit: Callable"
	await open_sound_level()
	var bat = root.get_node("Bat")
	var component = bat.get_node("State")
	bat.set_script(script("bat", source))
	component.tracked_properties = ["hp", "Wing:visible"]
	await raises_and_fixes("broken_path", "error", component)
	assert_eq(Array(component.tracked_properties), ["hp"])
	component.memory = StateComponent.MEMORY_EVERYTHING
	await raises_and_fixes("unsaveable_variable", "warning", component)
	component.behavior_preset = StateComponent.PRESET_BOSS
	await raises_and_fixes("never_consumed", "warning", component)
	assert_eq(component.consumed_when, "hp <= 0")


func test_a_fault_in_an_instanced_scene_is_told_once():
	var rat = scene("rat", make("Node3D", "Rat", [state({tracked_properties = ["tail"]})]))
	await open_sound_level("level", [make(rat, "A"), make(rat, "B")])
	assert_has(raises_without_fix("broken_path", "error", root.get_node("A/State")), rat)
	var findings = WSRFEditor.health_check()
	assert_eq(findings.map(func(finding): return finding.scene_path), [rat])
	assert_eq(codes(WSRFEditor.health_check(site)), [], "a site's check is about that site")


func test_a_scene_that_does_not_load_is_told_and_the_others_are_checked():
	var cave = scene("cave", make("Node", "Cave", [make("Node", "Rat", [state({stable_id = ""})])]))
	var merged = write_file(
		game + "merged.tscn", FileAccess.get_file_as_string(cave) + "[node <<<<"
	)
	var findings = WSRFEditor.health_check()
	assert_eq(codes(findings), ["empty_id", "broken_scene"])
	assert_eq(findings.map(func(finding): return finding.scene_path), [cave, merged])
	assert_eq(findings[1].severity, "error")
	expect_error("merged.tscn", -1)


func test_the_panel_selects_and_fixes_in_a_scene_that_was_closed():
	scene("cave", make("Node", "Cave", [make("Node", "Rat", [state({stable_id = ""})])]))
	var panel = find_scripted("health_panel.gd")
	find_scripted("commands.gd").health_check_wanted.emit(null)
	await frames(3)
	find_button("cave.tscn, Rat/State", panel).pressed.emit()
	await frames(3)
	var component = EditorInterface.get_edited_scene_root().get_node("Rat/State")
	assert_eq(EditorInterface.get_selection().get_selected_nodes(), [component])
	find_button("Give It an ID", panel).pressed.emit()
	assert_ne(component.stable_id, "")
	assert_has(
		find_type("Label", panel).map(func(label): return label.text), "The project: all is well."
	)


func test_the_command_line():
	await open_sound_level()
	site.get_node(site.respawn_point).position.x = 50
	await save()
	var cave = scene("cave", make("Node", "Cave", [make("Node", "Rat", [state({stable_id = ""})])]))
	await scan()

	var process = start_godot("res://", CHECK + [root.scene_file_path.trim_prefix("res://")])
	assert_eq(await process.finished(), 0, process.errors)
	assert_has(process.output, "warning: %s, OldStatue/RespawnPoint: " % root.scene_file_path)
	assert_eq(process.errors, "")

	process = start_godot("res://", CHECK + ["--json"])
	assert_eq(await process.finished(), 1)
	var rows = JSON.parse_string(process.output)
	assert_eq(codes(rows), ["empty_id", "marker_over_void"])
	assert_eq([rows[0].severity, rows[0].scene, rows[0].node], ["error", cave, "Rat/State"])

	process = start_godot("res://", CHECK + ["nowhere.tscn"])
	assert_eq(await process.finished(), 2)
	assert_has(process.errors, "nowhere.tscn is neither an option nor a scene")

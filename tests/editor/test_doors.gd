@tool
extends "base.gd"

# needs: editor

var root: Node
var crypt: String


func point(id, at):
	var type = "Marker3D" if at is Vector3 else "Marker2D"
	return make(type, id, [make("WSRFSpawnPoint", "Point", [], {spawn_id = id})], {position = at})


func hero_3d():
	var hero = player_3d()
	hero.add_to_group("player", true)
	return hero


func hero_2d():
	var hero = block_2d("Hero", Vector2(16, 32), Vector2(200, 384), Color.BLUE, "CharacterBody2D")
	hero.add_to_group("player", true)
	return hero


func open_levels():
	var points = [point("stairs", Vector3(5, 0.9, 5)), point("well", Vector3(-5, 0.9, -5))]
	crypt = scene("crypt", level_3d([hero_3d()] + points))
	root = await edit("yard", level_3d([hero_3d()]))


func entries(dialog):
	var section = find_type("Tree", dialog)[0].get_root().get_first_child()
	return section.get_children().map(func(item): return item.get_text(0)) if section else []


## Picks a level in the dialog, and confirms the entry with this value.
func make_door_by_dialog(level, value, expected):
	var dialog = await command(Commands.Id.MAKE_DOOR, [statue(root)])
	assert_true(dialog.get_ok_button().disabled)
	find_scripted("text_picker.gd").menu.picked.emit(level)
	assert_eq(entries(dialog), expected)
	dialog.choose(value)
	dialog.get_ok_button().pressed.emit()
	await until(func(): return EditorInterface.get_edited_scene_root() != root)
	await frames(5)


func save_both_and_walk(back):
	await save()
	await edit("yard")
	await save()
	await scan()
	assert_eq(codes(WSRFEditor.health_check()), [])
	await in_new_process("walk", [root.scene_file_path, back])


## Touches the statue, and then leaves the door back and enters it again.
func walk(path, back):
	await open_scene(path)
	for area in ["OldStatue/DoorArea", back]:
		var level = get_tree().current_scene
		var hero = level.get_node("Hero")
		hero.position.x += 100
		await physics_frames(6)
		hero.global_position = level.get_node(area).global_position
		await WSRF.travel_completed
		await physics_frames(10)
		assert_false(WSRF.is_busy())
	var arrival = get_tree().current_scene.get_node("OldStatue/Arrival")
	assert_near(WSRF.get_player().global_position, arrival.global_position, 0.1)


func test_the_dialog_offers_the_spawn_points_and_makes_the_door_back():
	await open_levels()
	await make_door_by_dialog(crypt, "well", ["stairs", "well", "A new one: from_yard", "None"])
	var arrival = statue(root).get_node("Arrival")
	assert_eq(arrival.get_node("WSRFSpawnPoint").spawn_id, "from_crypt")
	assert_near(-arrival.basis.z, Vector3.BACK, 0.01, "it faces away from the door")
	await save_both_and_walk("DoorToYard")


func test_in_2d_to_a_level_with_no_spawn_point():
	var cave = scene("cave", level_2d([hero_2d()]))
	root = await edit("yard", level_2d([hero_2d()]))
	await make_door_by_dialog(cave, "from_yard", ["A new one: from_yard", "None"])
	await save_both_and_walk("DoorToYard")


func test_an_area_becomes_the_door_in_one_step_of_undo():
	await open_levels()
	var gate = block_3d("Gate", Vector3(2, 2, 4), Vector3(5, 1, 0), Color.RED, "Area3D")
	gate.get_node("Mesh").free()
	root = await edit("gatehouse", level_3d([gate]))
	var before = await save()
	var options = {needs_interaction = true, arrival = true}
	var door = WSRFEditor.make_door([root.get_node("Gate")], crypt, "well", options)[0]
	assert_eq([door.get_parent().name, door.needs_interaction], [&"Gate", true])
	assert_true(root.get_node("Gate/Arrival").position.z > 2.5, "clear of the area")
	expect_warning("it is a door already")
	expect_warning("there is no scene")
	assert_eq(WSRFEditor.make_door([door.get_parent()], crypt).size(), 0)
	assert_eq(WSRFEditor.make_door([statue(root)], "res://nowhere.tscn").size(), 0)
	await frames(3)
	var labels = find_type("Label3D", find_scripted("guides.gd"))
	assert_eq(labels.map(func(label): return label.text), ["to Crypt: well", "from_crypt"])
	await undo()
	assert_eq([await save(), find_type("Label3D", find_scripted("guides.gd"))], [before, []])


func finds(code, severity := "error"):
	var findings = WSRFEditor.health_check(root)
	assert_eq(
		findings.map(func(it): return [it.code, it.severity]), [[code, severity]], str(findings)
	)
	return findings[0]


func test_health_check_finds_a_broken_link():
	await open_levels()
	var door = WSRFEditor.make_door([statue(root)], crypt, "stair")[0]
	assert_has(finds("missing_spawn_point").message, '"stairs", "well"')
	finds("missing_spawn_point").fix()
	assert_eq([door.spawn_point, codes(WSRFEditor.health_check(root))], ["stairs", []])
	door.get_parent().collision_mask = 1
	finds("blind_door").fix()
	door.required_tags = "Key and"
	finds("bad_tag_query")
	door.required_tags = ""
	door.scene_path = game + "gone.tscn"
	finds("missing_scene")
	door.scene_path = ""
	finds("missing_spawn_point", "warning")
	door.spawn_point = ""
	finds("unlinked_door")


func test_a_spawn_point_in_a_streamed_room_counts():
	var room = scene("room", make("Node3D", "Room", [point("deep", Vector3.ZERO)]))
	crypt = scene("crypt", level_3d([make("WSRFStreamCell", "Cell", [], {scene_path = room})]))
	root = await edit("yard", level_3d())
	WSRFEditor.make_door([statue(root)], crypt, "deep")
	assert_eq(codes(WSRFEditor.health_check(root)), [])


func test_health_check_finds_a_bad_spawn_point():
	root = await edit(
		"yard", level_3d([point("a", Vector3(3, 0, 3)), point("b", Vector3(4, 0, 4))])
	)
	var second = root.get_node("b/Point")
	second.spawn_id = "a"
	finds("duplicate_spawn_id")
	second.spawn_id = ""
	finds("empty_spawn_id")
	second.spawn_id = "b"
	second.get_parent().position = Vector3(0, 1, 0)
	finds("marker_in_wall", "warning")
	second.get_parent().position = Vector3(50, 1, 0)
	finds("marker_over_void", "warning")

# needs: both-physics
extends "game.gd"
## `WSRFDoor`.


func before_each():
	listen()


func door(node_name: String, x: float, values: Dictionary, parts := []) -> Node:
	var link := with(WSRFDoor.new(), values.merged({name = "Door"}))
	return make("Area", node_name, x, 1, [box(2, 2), link] + parts)


func trips() -> int:
	return heard.count("travel_started")


func walk_to(x: float):
	WSRF.get_player().position = point(x, 0.5)
	await physics_frames(6)
	await until(func(): return not WSRF.is_busy())
	await physics_frames(10)


func press_interact():
	for pressed in [true, false]:
		Input.parse_input_event(with(InputEventKey.new(), {keycode = KEY_E, pressed = pressed}))
		await frames(2)
	await until(func(): return not WSRF.is_busy())


## Each level's door is around the spawn point at which the other level's door arrives.
func link_levels(shared: Callable):
	var down := door("Down", -30, {scene_path = MINES, spawn_point = "shaft"})
	var up := door("Up", 60, {scene_path = FOREST, spawn_point = "well"})
	forest({}, shared.call() + [down, spawn_point("well", -30)])
	mines({}, shared.call() + [up, spawn_point("shaft", 60)])


func check_there_and_back():
	for goal in [[-30, "Up", 60], [60, "Down", -30]]:
		heard.clear()
		await walk_to(goal[0])
		assert_eq([trips(), named(goal[1]) != null], [1, true], "it does not go back at once")
		assert_stands(WSRF.get_player(), goal[2])
		await walk_to(goal[2] + 3)


func test_as_the_current_scene():
	link_levels(func(): return [player()])
	await open_scene(FOREST)
	await check_there_and_back()


func test_under_a_main_scene():
	link_levels(func(): return [world()])
	await open_scene(main(FOREST))
	await check_there_and_back()


func test_with_a_scene_manager_and_a_slow_placing():
	link_levels(func(): return [world()])
	await open_scene(main(FOREST))
	var carry := func(node, at):
		node.global_transform = at
		await physics_frames(10)
	use_bridge({_change_world = func(path): scene().open(path), _place_player = carry})
	await check_there_and_back()


func test_no_way_of_arriving_inside_a_door_sends_the_player_on():
	var back := {scene_path = FOREST}
	mines({}, [player(41), door("Up", 41, back)])
	await open_scene(MINES)
	await physics_frames(10)
	await light("Cave")
	ProjectSettings.set_setting("wsrf/save/resume_in_place", true)
	await ends(WSRF.quick_save())
	expect_error("spawn_point_missing")
	for arrive in [
		WSRF.respawn, WSRF.quick_load, WSRF.go_to.bind(MINES), WSRF.go_to.bind(MINES, "x")
	]:
		await open_forest()
		await arrive.call().wait()
		await physics_frames(10)
		assert_eq([scene().scene_file_path, WSRF.is_busy()], [MINES, false], str(arrive))
	await walk_to(45)
	await walk_to(41)
	assert_eq(scene().scene_file_path, FOREST)


func test_nor_does_a_player_whom_the_level_adds_late():
	var late := player(41)
	await open_scene(mines({}, [door("Up", 41, {scene_path = forest({}, [player()])})]))
	await physics_frames(10)
	add(late)
	await physics_frames(10)
	assert_eq(trips(), 0)


func test_within_a_level_and_into_a_generated_one():
	mines({}, [player()])
	var parts := [door("A", -10, {spawn_point = "b"}), spawn_point("b", -20)]
	parts += [door("B", -20, {scene_path = MINES, parameters = {seed = 4}})]
	var before := await open_forest({}, parts)
	await walk_to(-10)
	assert_eq([scene(), trips()], [before, 1])
	assert_stands(named("Player"), -20)
	await walk_to(-23)
	await walk_to(-20)
	assert_eq([scene().scene_file_path, WSRF.get_world_parameters()], [MINES, {seed = 4}])


func test_it_may_need_the_interact_key():
	mines({}, [player()])
	var values := {scene_path = MINES, needs_interaction = true, display_name = "Old Mines"}
	await open_forest({}, [door("Down", -30, values)])
	await walk_to(-30)
	var labels := get_tree().root.find_children("*", "Label", true, false)
	var texts := (
		labels.filter(func(it): return it.is_visible_in_tree()).map(func(it): return it.text)
	)
	assert_eq([trips(), "Enter" in texts, "Old Mines" in texts], [0, true, true])
	await press_interact()
	assert_eq([trips(), scene().scene_file_path], [1, MINES])


func test_required_tags():
	mines({}, [player()])
	await open_forest({}, [door("Down", -30, {scene_path = MINES, required_tags = "Boss.Oak"})])
	var turned_away := []
	named("Door").refused.connect(turned_away.append)
	await walk_to(-30)
	assert_eq([trips(), turned_away], [0, [named("Player")]])
	await walk_to(-25)
	named("Boss").get_node("State").consumed_tag = "Boss.Oak"
	named("Boss").free()
	await walk_to(-30)
	assert_eq([scene().scene_file_path, turned_away.size()], [MINES, 1])


func test_a_broken_door_names_itself_and_lets_nobody_pass():
	mines({}, [player()])
	var doors := [
		door("Typo", -10, {scene_path = MINES, required_tags = "Key and"}),
		door("Gone", -20, {scene_path = "res://made/gone.tscn"}),
		door("Blank", -30, {})
	]
	await open_forest({}, doors)
	expect_error("Typo/Door: The door's `required_tags`")
	expect_error("Gone/Door: The door leads to res://made/gone.tscn")
	expect_error("Blank/Door: The door leads nowhere")
	for x in [-10, -20, -30]:
		await walk_to(x)
	assert_eq(trips(), 0)


func test_a_touch_waits_for_a_running_operation_and_a_dead_player_touches_nothing():
	mines({}, [player()])
	await open_forest({}, [door("Down", -30, {scene_path = MINES})])
	await light("Camp")
	named("Player").get_node("State").death_seconds = 0.3
	var death := WSRF.report_death()
	named("Player").position = point(-30, 0.5)
	await ends(death)
	await physics_frames(10)
	assert_eq(trips(), 0)
	use_bridge({_apply_rest_effects = func(_ticket): await physics_frames(20)})
	WSRF.rest(named("Camp"))
	await walk_to(-30)
	await until(func(): return scene().scene_file_path == MINES)
	assert_eq([trips(), heard.count("rest_completed")], [1, 1])


func test_two_players_at_once_make_one_trip_to_one_spot():
	mines({}, [player(), player(2, true, "Second"), spawn_point("shaft", 60)])
	var down := door("Down", -30, {scene_path = MINES, spawn_point = "shaft"})
	await open_forest({}, [player(2, true, "Second"), down])
	named("Second").position = point(-30.6, 0.5)
	await walk_to(-29.4)
	assert_eq(trips(), 1)
	for index in 2:
		assert_stands(WSRF.get_player(index), 60, 0.5, "they don't push each other away")
	var hero := WSRF.get_player()
	for direction in [1, -1]:
		for _step in 20:
			hero.move_and_collide(point(0.1 * direction))
			await physics_frames()
	assert_near(where(hero).x - where(WSRF.get_player(1)).x, 1.0, 0.1, "they collide again")

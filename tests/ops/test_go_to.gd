extends "game.gd"
## `WSRF.go_to` and spawn points, for each way to hold levels.


func before_each():
	listen()


func two_levels(shared := func(): return [player()]):
	forest({}, shared.call() + [spawn_point("from_mines", 30)])
	mines({}, shared.call() + [spawn_point("from_forest", -20), spawn_point("shaft", 60)])


func open_under_main():
	two_levels(func(): return [world()])
	await open_scene(main(FOREST))


func test_there_and_back_resets_nothing_and_leaves_the_checkpoint():
	two_levels()
	await open_scene(FOREST)
	var camp := await light("Camp")
	named("Wolf").free()
	named("Player").coins = 3
	heard.clear()
	var result := await ends(WSRF.go_to(MINES, "from_forest"))
	assert_eq([result.kind, result.site_id, scene().scene_file_path], ["go_to", "", MINES])
	for signal_name in ["travel_started", "world_changed", "player_placed", "travel_completed"]:
		assert_eq(heard.count(signal_name), 1, signal_name)
	assert_stands(named("Player"), -20)
	await ends(WSRF.go_to(FOREST, "from_mines"))
	assert_stands(named("Player"), 30)
	assert_eq([named("Wolf"), named("Player").coins, WSRF.get_checkpoint()], [null, 3, camp])
	assert_false("reset_started" in heard)


func test_a_spawn_point_gives_the_facing():
	var turned := spawn_point("turned", 5)
	turned.rotation = 0.5 if flat else Vector3(0, 0.5, 0)
	await open_forest({}, [turned])
	await ends(WSRF.go_to(FOREST, "turned"))
	assert_near(named("Player").rotation, named("turned").rotation)


func test_in_the_same_world_it_only_moves_that_player():
	await open_forest({}, [world("forest"), spawn_point("well", 5), player(-5, true, "Second")])
	var before := scene()
	await ends(WSRF.go_to(FOREST, "well", 1))
	assert_stands(named("Player"), 0)
	assert_stands(named("Second"), 5)
	named("Second").position = point(-5, 0.5)
	await ends(WSRF.go_to("", "well"))
	await ends(WSRF.go_to(FOREST))
	assert_stands(named("Player"), 5)
	assert_eq(scene(), before)
	refused(WSRF.go_to(FOREST, "well", 2), "no_player")


func test_with_no_spawn_point_the_player_stands_where_the_level_has_it():
	mines({}, [player(7)])
	await open_forest()
	await ends(WSRF.go_to(MINES))
	await physics_frames(10)
	assert_stands(named("Player"), 7)


func test_a_level_with_no_player_gets_one_but_the_credits_do_not():
	mines({}, [spawn_point("shaft", 60)])
	await open_forest()
	named("Player").coins = 3
	await ends(WSRF.go_to(MINES, "shaft"))
	assert_stands(named("Player"), 60)
	assert_eq(named("Player").coins, 3)
	await ends(WSRF.go_to(title()))
	assert_eq([scene().name, WSRF.get_player()], [&"Title", null])
	await ends(WSRF.go_to(FOREST))
	assert_stands(named("Player"), 0)


func test_a_missing_scene_leaves_the_old_world_untouched():
	var before := await open_forest()
	expect_error("go_to ended with world_missing", 4)
	for path in ["res://made/nowhere.tscn", "uid://nowhere", ""]:
		refused(WSRF.go_to(path), "world_missing")
	await ends(WSRF.go_to("res://ops/game.gd"), "world_missing")
	assert_eq(scene(), before)


func test_a_missing_spawn_point_names_those_that_there_are():
	two_levels(func(): return [player(7)])
	await open_scene(FOREST)
	expect_error("go_to ended with spawn_point_missing", 2)
	var result := await ends(WSRF.go_to(MINES, "from_mines"), "spawn_point_missing")
	assert_has(result.message, '"from_forest", "shaft"')
	await physics_frames(10)
	assert_eq(scene().scene_file_path, MINES)
	assert_stands(named("Player"), 7)
	await ends(WSRF.go_to(MINES, "nowhere"), "spawn_point_missing")


func test_under_a_main_scene():
	await open_under_main()
	var before := [scene(), named("Player")]
	await ends(WSRF.go_to(MINES, "shaft"))
	assert_eq([scene(), named("Player")], before)
	assert_eq(named("Levels").get_children(), [scene().level] as Array[Node])
	await physics_frames(10)
	assert_stands(named("Player"), 60)
	scene().level.free()
	await ends(WSRF.go_to(FOREST, "from_mines"))
	assert_eq([scene(), named("Levels").get_child(0).scene_file_path], [before[0], FOREST])


func test_from_a_title_screen_to_a_main_scene_or_to_a_level_that_was_under_one():
	two_levels(func(): return [world()])
	await open_scene(title())
	await ends(WSRF.go_to(main(FOREST), "from_mines"))
	assert_stands(named("Player"), 30)
	await ends(WSRF.go_to(MINES, "shaft"))
	await frames(2)
	await open_scene(TITLE)
	await ends(WSRF.go_to(MINES, "from_forest"))
	assert_eq([scene().name, scene().level.scene_file_path], [&"Main", MINES])
	assert_stands(named("Player"), -20)


func test_a_main_scene_takes_no_level_without_a_world_node():
	await open_under_main()
	var before: Node = scene().level
	expect_error("it needs a WSRFWorld")
	await ends(WSRF.go_to(level("res://made/bare.tscn", [])), "world_mismatch")
	assert_eq(scene().level, before)


func test_with_the_games_own_scene_manager():
	await open_under_main()
	var lair := level("res://made/lair.tscn", [world("lair"), ground(), spawn_point("mouth", 9)])
	var change := func(path):
		await frames(3)
		scene().open(lair if path == "lair" else path)
	use_bridge({_change_world = change})
	await ends(WSRF.go_to(MINES, "shaft"))
	assert_stands(named("Player"), 60)
	await ends(WSRF.go_to("lair", "mouth"))
	assert_stands(named("Player"), 9)


func test_a_spawn_point_in_a_room_that_is_not_loaded():
	var room := level("res://made/room.tscn", [ground(0, 10), spawn_point("deep", 0)])
	var cell := with(WSRFStreamCell.new(), {name = "Cell", scene_path = room})
	var attic := instance(level("res://made/attic.tscn", [ground(0, 10), spawn_point("high", 0)]))
	attic.set_scene_instance_load_placeholder(true)
	var rooms := [make("Node", "Far", 300, 0, [cell]), make("Node", "Up", -300, 0, [attic])]
	mines({}, [player()] + rooms)
	await open_forest()
	expect_error('It has "deep", "high"')
	await ends(WSRF.go_to(MINES, "nowhere"), "spawn_point_missing")
	for goal in [["deep", 300], ["high", -300]]:
		await ends(WSRF.go_to(MINES, goal[0]))
		await physics_frames(10)
		assert_stands(named("Player"), goal[1])


func test_a_site_may_reset_on_travel():
	var profile := with(RestSiteProfile.new(), {reset_on_travel = true})
	var cave := await explore({region = "Forest"})
	var camp := await light("Camp")
	named("Wolf").free()
	named("Boss").free()
	await ends(WSRF.fast_travel(camp))
	assert_eq(named("Wolf"), null)
	named("Camp").get_node("RestSite").profile = profile
	assert_eq((await ends(WSRF.fast_travel(camp))).reset_report.recreated, 1)
	assert_eq([named("Wolf") != null, named("Boss")], [true, null])
	named("Wolf").free()
	mines({reset_on_travel = true, region = "*"}, [player()])
	await ends(WSRF.fast_travel(cave))
	await ends(WSRF.go_to(FOREST))
	assert_ne(named("Wolf"), null)

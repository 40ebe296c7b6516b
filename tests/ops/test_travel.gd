# needs: both-physics
extends "game.gd"


func before_each():
	listen()


## In the forest of a game whose main scene holds the player. Gives the Cave's ID.
func explore_under_main(mine_parts := []) -> String:
	forest({}, [world("forest")])
	mines({}, [world("mines")] + mine_parts)
	await open_scene(main(FOREST))
	named("Player").position = point(-50, 0.5)
	await physics_frames(2)
	scene().open(MINES)
	await frames(2)
	var cave := await light("Cave")
	scene().open(FOREST)
	await frames(2)
	named("Player").position = point(0, 0.5)
	await physics_frames(2)
	return cave


func stranded(ticket: WSRFTicket, code: String) -> WSRFResult:
	var calls := []
	var hooks: Dictionary = WSRF.bridge.hooks if WSRF.bridge else {}
	use_bridge(hooks.merged({_handle_travel_failure = func(failure): calls.append(failure)}, true))
	expect_error("ended with " + code)
	heard.clear()
	var result := await ends(ticket, code)
	await frames(3)
	assert_eq([calls, heard.count("operation_completed"), WSRF.is_busy()], [[result], 1, false])
	return result


func test_within_a_world_nothing_is_reset_and_arriving_is_no_touch():
	await open_forest({travel_sets_checkpoint = false, checkpoint_on_return = true})
	var tower := await light("Tower")
	var camp := await light("Camp")
	named("Wolf").free()
	named("Player").health = 5
	heard.clear()
	await ends(WSRF.fast_travel_same_world(tower))
	var steps := [
		"travel_started", "player_placed", "player_settled", "site_became_current", "save_completed"
	]
	assert_eq(heard, ["operation_started"] + steps + ["travel_completed", "operation_completed"])
	await physics_frames(10)
	assert_stands(named("Player"), 19)
	assert_eq([named("Wolf"), named("Player").health], [null, 5])
	assert_eq([WSRF.get_current_site(), WSRF.get_checkpoint()], [tower, camp])


func test_to_another_world_as_the_current_scene():
	for threaded in [true, false]:
		ProjectSettings.set_setting("wsrf/travel/threaded_loading", threaded)
		await ends(WSRF.new_game())
		var cave := await explore()
		var camp := await light("Camp")
		named("Wolf").free()
		named("Player").coins = 3
		refused(WSRF.fast_travel_same_world(cave), "other_world")
		heard.clear()
		var ticket := WSRF.fast_travel(cave)
		var progress := []
		while not ticket.result:
			progress.append(ticket.progress)
			assert_true(
				scene().name == &"Forest" or where(named("Player")).x > 38, "no frame out of place"
			)
			await frames()
		await ends(ticket)
		assert_eq([progress[0], ticket.progress], [0.0, 1.0])
		assert_eq([scene().scene_file_path, scene().scene_at_ready], [MINES, scene()])
		assert_eq([heard.count("world_changed"), heard.count("travel_completed")], [1, 1])
		assert_eq([WSRF.get_checkpoint(), named("Player").coins], [cave, 3])
		assert_eq(WSRF.get_world_id(named("Bat")), WSRF.get_current_world_id())
		assert_stands(named("Player"), 39)
		await ends(WSRF.fast_travel(camp))
		assert_eq([named("Wolf"), named("Boss") != null], [null, true])


func test_dying_in_one_world_respawns_in_the_other():
	await explore()
	named("Wolf").free()
	with(named("Player"), {coins = 3, health = 0}).queue_free()
	get_tree().paused = true
	await ends(WSRF.respawn())
	assert_stands(named("Player"), 41)
	assert_eq([named("Player").coins, named("Player").health], [3, 100])
	await open_scene(FOREST)
	assert_ne(named("Wolf"), null)


func test_a_main_scene_keeps_its_player_its_variable_and_its_connection():
	var cave := await explore_under_main()
	var before := [scene(), named("Player")]
	await ends(WSRF.fast_travel(cave))
	assert_eq([scene(), named("Player")], before)
	assert_eq(named("Levels").get_children(), [scene().level] as Array[Node])
	assert_eq([scene().level.scene_file_path, WSRF.get_current_world_id()], [MINES, "mines"])
	scene().level.finished.emit()
	assert_eq(scene().finishes, 1)
	await physics_frames(10)
	assert_stands(named("Player"), 39)


func test_a_level_that_is_bound_to_its_own_signal_is_replaced_there_too():
	var cave := await explore_under_main()
	scene().level.finished.connect(note_level.bind(scene().level, 7))
	await ends(WSRF.fast_travel(cave))
	scene().level.finished.emit()
	assert_eq(heard.back(), [MINES, 7])


func note_level(finished: Node, number: int):
	heard.append([finished.scene_file_path, number])


func test_a_deferred_connection_to_the_level_stays_deferred():
	var cave := await explore_under_main()
	scene().level.finished.connect(func(): heard.append("finished"), CONNECT_DEFERRED)
	await ends(WSRF.fast_travel(cave))
	scene().level.finished.emit()
	assert_eq(heard.count("finished"), 0)
	await frames(2)
	assert_eq(heard.count("finished"), 1)


func test_a_waiting_player_gathers_no_fall_speed():
	var cave := await explore_under_main()
	await physics_frames(3)
	var hero := named("Player")
	var prepare := func(_site):
		await physics_frames(30)
		assert_true(hero.is_physics_processing(), "between steps, nothing shows")
	use_bridge({_prepare_destination = prepare})
	var speeds := []
	WSRF.player_placed.connect(func(node, _at): speeds.append(node.fall_speed))
	await ends(WSRF.fast_travel(cave))
	assert_near(speeds[0], 0.0, 1.0)
	hero.position = point(39, 1)
	await physics_frames(20)
	assert_stands(hero, 39, 0.5, "it falls again")


func test_a_bridge_that_takes_its_time_to_place_leaves_the_player_on_the_floor():
	var cave := await explore()
	var carry := func(node, at):
		node.global_transform = at
		await physics_frames(20)
		assert_stands(node, 39)
	use_bridge({_prepare_destination = func(_site): await frames(2), _place_player = carry})
	await ends(WSRF.fast_travel(cave))


func test_a_trigger_where_the_player_stood_does_not_fire():
	var cave := await explore_under_main([trigger("Trap", 0, 1, 6, 2)])
	for is_slow in [false, true]:
		if is_slow:
			use_bridge({_prepare_destination = func(_site): await physics_frames(10)})
			scene().open(FOREST)
			await frames(2)
			named("Player").position = point(0, 0.5)
			await physics_frames(2)
		await ends(WSRF.fast_travel(cave))
		await physics_frames(5)
		assert_eq(touches(), 0)
		assert_stands(named("Player"), 39)
	named("Player").position = point(0, 0.5)
	await physics_frames(4)
	assert_eq(touches(), 1, "it is solid again")


func test_a_levels_own_player_touches_nothing_at_its_start():
	var cave := await explore({}, [trigger("Intro", 0, 1, 6, 2)])
	use_bridge({_prepare_destination = func(_site): await physics_frames(10)})
	var before := touches()
	await ends(WSRF.fast_travel(cave))
	await physics_frames(5)
	assert_eq(touches(), before)


func test_the_games_own_scene_manager():
	var cave := await explore_under_main([trigger("Trap", 0, 1, 6, 2)])
	var change := func(path):
		await physics_frames(3)
		scene().open(path)
		await physics_frames(3)
	use_bridge({_change_world = change})
	await ends(WSRF.fast_travel(cave))
	await physics_frames(5)
	assert_eq([scene().level.scene_file_path, touches()], [MINES, 0])
	assert_stands(named("Player"), 39)


func test_a_scene_manager_that_does_not_wait():
	var cave := await explore()
	use_bridge({_change_world = func(path): get_tree().change_scene_to_file(path)})
	await ends(WSRF.fast_travel(cave))
	assert_stands(named("Player"), 39)


func test_a_scene_manager_that_brings_the_wrong_world():
	var cave := await explore()
	use_bridge(
		{_change_world = func(_path): await open_scene(level("res://made/sea.tscn", [player()]))}
	)
	await stranded(WSRF.fast_travel(cave), "world_mismatch")


func test_quitting_to_the_title_during_a_travel():
	var cave := await explore()
	use_bridge({_handle_travel_failure = func(_result): fail("it was only cancelled")})
	var ticket := WSRF.fast_travel(cave)
	await frames()
	heard.clear()
	await open_scene(title())
	await frames(20)
	assert_eq(
		[ticket.result.status, ticket.result.code], [WSRFResult.STATUS_CANCELLED, "scene_changed"]
	)
	assert_eq([heard.count("travel_completed"), scene().name], [1, &"Title"])


func test_a_level_that_cant_load_leaves_the_old_one_untouched():
	var cave := await explore()
	var before := scene()
	named("Wolf").health = 3
	DirAccess.remove_absolute(MINES)
	await stranded(WSRF.fast_travel(cave), "world_missing")
	ResourceSaver.save(Resource.new(), "res://made/mines.tres")
	ProjectSettings.set_setting("wsrf/worlds/redirects", {MINES: "res://made/mines.tres"})
	await stranded(WSRF.fast_travel(cave), "world_missing")
	assert_eq([scene(), named("Wolf").health], [before, 3])
	assert_stands(named("Player"), 0)


func test_a_site_that_is_gone_from_its_level():
	var cave := await explore()
	level(MINES, [ground(), player(7)])
	await stranded(WSRF.fast_travel(cave), "site_missing")
	await physics_frames(10)
	assert_stands(named("Player"), 7)


func test_a_destroyed_site_is_no_destination():
	await open_forest()
	var camp := await light("Camp")
	named("Camp").free()
	refused(WSRF.fast_travel(camp), "site_missing")
	await stranded(WSRF.respawn(), "site_missing")


func test_the_failure_hook_may_ask_for_another_trip():
	await open_forest()
	var tower := await light("Tower")
	await light("Camp")
	named("Camp").free()
	use_bridge({_handle_travel_failure = func(_result): await ends(WSRF.respawn_at(tower))})
	expect_error("was destroyed")
	await ends(WSRF.respawn(), "site_missing")
	assert_stands(named("Player"), 21)


func test_redirects_are_followed_and_a_cycle_is_an_error():
	var cave := await explore({}, [world("mines")])
	mines({}, [world("pit"), player()])
	await stranded(WSRF.fast_travel(cave), "world_mismatch")
	await open_scene(FOREST)
	ProjectSettings.set_setting("wsrf/worlds/redirects", {mines = "shaft", shaft = "mines"})
	expect_error("mines -> shaft -> mines")
	refused(WSRF.fast_travel(cave), "redirect_cycle")
	ProjectSettings.set_setting("wsrf/worlds/redirects", {mines = "shaft", shaft = "pit"})
	await ends(WSRF.fast_travel(cave))
	assert_eq([WSRF.get_current_world_id(), WSRF.get_checkpoint()], ["pit", id_of("Cave")])
	assert_stands(named("Player"), 39)


func test_a_redirect_may_lead_through_the_file_of_the_new_world():
	await explore({}, [world("mines")])
	DirAccess.remove_absolute(MINES)
	var pit := level("res://made/pit.tscn", [world("pit"), ground(), player(), site("Cave", 60)])
	ProjectSettings.set_setting("wsrf/worlds/redirects", {"mines": pit, pit: "pit"})
	await ends(WSRF.quick_load())
	assert_stands(named("Player"), 61)


func test_quitting_to_the_title_while_the_scene_manager_works():
	var cave := await explore_under_main()
	use_bridge({_change_world = func(_path): await open_scene(title())})
	await ends(WSRF.fast_travel(cave), "scene_changed")
	await frames(5)
	assert_eq(scene().name, &"Title")


func test_loading_from_another_level_is_no_death():
	await explore()
	named("Wolf").free()
	await ends(WSRF.quick_save())
	named("Boss").free()
	heard.clear()
	await ends(WSRF.quick_load())
	assert_stands(named("Player"), 41)
	assert_eq([heard.count("load_completed"), heard.count("reset_started")], [1, 0])
	await open_scene(FOREST)
	assert_eq([named("Wolf"), named("Boss") != null], [null, true])


func test_resuming_in_place():
	await explore()
	named("Player").position = point(-7, 0.5)
	var data := WSRF.build_save_data()
	await open_scene(title())
	ProjectSettings.set_setting("wsrf/save/resume_in_place", true)
	await ends(WSRF.apply_save_data(data))
	assert_eq(scene().scene_file_path, FOREST)
	assert_stands(named("Player"), -7)


func test_with_no_checkpoint_a_load_returns_to_where_the_player_stood():
	await open_forest()
	named("Player").position = point(-7, 0.5)
	var save := WSRF.quick_save()
	await open_scene(title())
	await ends(save)
	await ends(WSRF.quick_load())
	assert_stands(named("Player"), -7)


func test_a_new_process_loads_from_its_title_screen():
	await explore()
	named("Player").coins = 3
	await ends(WSRF.quick_save())
	assert_eq(await in_new_process("continue_game"), ["Mines", 3])
	await ends(WSRF.new_game())
	await explore_under_main()
	assert_eq(await in_new_process("continue_game"), ["Main", 0])


func continue_game():
	await open_scene(title())
	await ends(WSRF.quick_load())
	await physics_frames(10)
	assert_stands(named("Player"), 41)
	assert_eq([named("Wolf"), WSRF.get_current_site()], [null, id_of("Cave")])
	return [String(scene().name), named("Player").coins]


func test_an_update_deleted_the_level_that_holds_the_checkpoint():
	var cave := await explore()
	named("Boss").free()
	await ends(WSRF.quick_save())
	var bytes := FileAccess.get_file_as_bytes("user://wsrf/quick.json")
	await ends(WSRF.new_game())
	DirAccess.remove_absolute(MINES)
	var result := await stranded(WSRF.quick_load(), "world_missing")
	assert_has(result.message, MINES)
	assert_eq([named("Boss"), WSRF.get_checkpoint()], [null, cave])
	assert_eq(FileAccess.get_file_as_bytes("user://wsrf/quick.json"), bytes)

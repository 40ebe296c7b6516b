extends "game.gd"
## A reported death is never dropped.


func test_a_death_is_announced_counted_played_and_respawned():
	await open_with({death_seconds = 0.5})
	await light("Camp")
	hero().health = 0
	named("Wolf").free()
	listen()
	WSRF.player_died.connect(func(index): assert_eq([index, WSRF.deaths], [0, 1]))
	var ticket := WSRF.report_death()
	assert_eq([ticket.kind, ticket.phase, WSRF.report_death()], ["respawn", "death", ticket])
	await frames(25)
	assert_eq([heard, WSRF.is_busy()], [["operation_started", "player_died"], false])
	assert_eq(WSRF.report_death(), ticket)
	await frames(20)
	assert_eq([ticket.result.code, heard.count("respawn_completed")], ["ok", 1])
	assert_eq([hero().health, named("Wolf").health, WSRF.deaths], [100, 10, 1])
	assert_stands(hero(), 11)


func test_the_count_is_saved_and_a_new_game_clears_it():
	await open_with()
	await ends(WSRF.report_death())
	await ends(WSRF.report_death())
	await ends(WSRF.quick_save())
	await ends(WSRF.new_game())
	assert_eq(WSRF.deaths, 0)
	await ends(WSRF.quick_load())
	assert_eq(WSRF.deaths, 2)
	refused(WSRF.report_death(3), "no_player")
	refused(WSRF.report_death(-1), "no_player")
	assert_eq(WSRF.deaths, 2)


func test_it_waits_for_a_rest_and_for_a_travel():
	var cave := await explore({travel_sets_checkpoint = false})
	await light("Camp")
	for ask in [WSRF.rest.bind(named("Camp")), WSRF.fast_travel.bind(cave)]:
		var first: WSRFTicket = ask.call()
		hero().health = 0
		await ends(WSRF.report_death())
		assert_eq([first.result.code, scene().name, hero().health], ["ok", &"Forest", 100])
		assert_stands(hero(), 11)


func test_respawn_warns_once_for_each_death_that_it_loses():
	await explore()
	var rest := WSRF.rest(named("Camp"))
	refused(WSRF.respawn(), "busy")
	refused(WSRF.respawn(), "busy")
	await ends(rest)
	var ticket := WSRF.respawn()
	refused(WSRF.respawn(), "busy")
	get_tree().change_scene_to_file(MINES)
	await ends(ticket, "scene_changed")
	expect_warning("WSRF.report_death()", 2)


func test_it_outlasts_a_change_of_scene_in_any_frame():
	mines({}, [mortal()])
	title()
	for has_checkpoint in [false, true]:
		for next in [MINES, TITLE]:
			for delay in 5:
				await open_with({death_seconds = 0.04})
				if has_checkpoint:
					await WSRF.activate_site(named("Camp")).wait()
				await stand(5)
				var ticket := WSRF.report_death()
				await frames(delay)
				if ticket.result == null:
					get_tree().change_scene_to_file(next)
				await ends(ticket)
				await frames(2)
				assert_eq(scene().name, &"Forest")
				assert_eq(get_tree().get_nodes_in_group("player").size(), 1)
				assert_stands(hero(), 11 if has_checkpoint else 0)


func test_a_load_or_a_new_game_ends_it():
	await open_with()
	await light("Camp")
	for ask in [WSRF.quick_load, WSRF.new_game]:
		for delay in 2:
			hero().health = 0
			var ticket := WSRF.report_death()
			await frames(delay)
			await ends(ask.call())
			var result := await ends(ticket, "already_in_state")
			assert_eq([result.ok, WSRF.deaths, hero().health], [true, 0, 100])


func test_a_dead_player_uses_no_site():
	var near := {activation_mode = RestSite.ACTIVATION_PROXIMITY}
	await open_with({death_seconds = 0.5}, [], near)
	var ticket := WSRF.report_death()
	await stand(20)
	refused(WSRF.rest(named("Tower")), "busy")
	refused(WSRF.respawn(), "busy")
	await ends(ticket)
	await physics_frames(10)
	assert_eq(named("Tower").get_node("RestSite").get_state(), 0)
	assert_stands(hero(), 0)


func test_a_save_during_the_death_loads_as_after_the_respawn():
	ProjectSettings.set_setting("wsrf/save/resume_in_place", true)
	title()
	for has_checkpoint in [false, true]:
		await WSRF.new_game().wait()
		await open_with(DROPS.merged({death_seconds = 60.0}))
		if has_checkpoint:
			await light("Camp")
		await stand(30)
		with(hero(), {health = 0, coins = 7})
		named("Wolf").free()
		WSRF.report_death()
		await ends(WSRF.quick_save())
		await WSRF.new_game().wait()
		await open_scene(TITLE)
		await ends(WSRF.quick_load())
		assert_eq([hero().health, hero().coins, named("Wolf").health], [100, 0, 10])
		assert_eq([WSRF.deaths, drops()], [1, [[30, {"coins": 7}]]])
		assert_stands(hero(), 11 if has_checkpoint else 0)
		await ends(WSRF.rest(named("Camp")))


func test_a_player_with_dies_when_needs_no_line():
	for condition in ["health <= 0", "renamed"]:
		await WSRF.new_game().wait()
		await open_with({dies_when = condition})
		await light("Camp")
		for deaths in [1, 2]:
			hero().health = 0
			hero().renamed.emit()
			await WSRF.respawn_completed
			assert_eq([WSRF.deaths, hero().health], [deaths, 100])
		await frames(10)
		assert_eq(WSRF.deaths, 2)


func test_a_player_with_dies_when_may_free_itself_at_once():
	await open_with(DROPS.merged({dies_when = "renamed"}))
	await frames(2)
	await stand(5)
	hero().coins = 4
	hero().renamed.emit()
	hero().queue_free()
	await until(func(): return WSRF.deaths == 1 and hero() and not WSRF.is_busy(), 3)
	assert_eq([WSRF.deaths, drops()], [1, [[5, {"coins": 4}]]])


func test_a_player_that_stays_dead_does_not_die_again_and_again():
	expect_warning("still holds after its respawn")
	await open_with({dies_when = "health <= 0", persistent_properties = ["health"]})
	hero().health = 0
	await frames(30)
	assert_eq(WSRF.deaths, 1)
	hero().health = 5
	await physics_frames(2)
	hero().health = 0
	await frames(30)
	assert_eq(WSRF.deaths, 2)


func test_a_game_that_calls_respawn_itself_respawns_once():
	await open_with({dies_when = "health <= 0"})
	await light("Camp")
	listen()
	hero().health = 0
	await ends(WSRF.respawn())
	await frames(10)
	assert_eq(heard.count("respawn_completed"), 1)


func test_a_player_that_frees_itself():
	await open_with(DROPS.merged({death_seconds = 0.2}))
	await stand(5)
	hero().coins = 4
	hero().queue_free()
	var ticket := WSRF.report_death()
	await frames(6)
	assert_eq(hero(), null)
	await ends(ticket)
	assert_eq([hero().coins, drops()], [0, [[5, {"coins": 4}]]])
	assert_stands(hero(), 0)


func test_a_player_that_lives_outside_the_levels():
	mines({}, [world()])
	await open_scene(main(forest({}, [world()])))
	with(hero().get_node("State"), DROPS)
	await physics_frames(30)
	await stand(30)
	hero().coins = 4
	var ticket := WSRF.report_death()
	scene().open(MINES)
	await ends(ticket)
	assert_eq([named("Mines"), hero().coins, drops()], [null, 0, [[30, {"coins": 4}]]])
	assert_stands(hero(), 0)


func test_new_game_plus_keeps_the_count_and_not_the_drop():
	await open_with(DROPS)
	await die_at(30, 70)
	await ends(WSRF.new_game_plus(FOREST))
	assert_eq([WSRF.deaths, drops()], [1, []])


func test_two_players_die_at_once():
	await open_with({}, [mortal({}, -5, "Second")])
	await light("Camp", 0)
	await light("Tower", 1)
	WSRF.player_died.connect(heard.append)
	heard.clear()
	for ticket in [WSRF.report_death(0), WSRF.report_death(1)]:
		await ends(ticket)
	assert_eq([heard, WSRF.deaths], [[0, 1], 2])
	assert_stands(hero(0), 11)
	assert_stands(hero(1), 21)


func test_it_works_while_the_game_stands_still():
	await open_with({death_seconds = 0.05})
	get_tree().paused = true
	await ends(WSRF.report_death())
	get_tree().paused = false
	Engine.time_scale = 0
	await ends(WSRF.report_death())
	Engine.time_scale = 1


func test_a_checkpoint_that_is_gone_gives_way_to_the_start():
	await open_with()
	await light("Camp")
	await stand(30)
	named("Camp").free()
	await ends(WSRF.report_death())
	expect_warning("respawns at the level's start")
	assert_stands(hero(), 0)

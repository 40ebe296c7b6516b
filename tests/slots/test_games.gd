extends "slots_test.gd"
## Starting, continuing and ending a game, and New Game+. Here, each level is the current scene.


func before_each():
	await make_game()


func test_a_start_forgets_everything_and_opens_the_level_anew():
	await ends(WSRF.start_game("1"))
	await light("Camp")
	named("Boss").free()
	named("Player").coins = 5
	Story.has_met = true
	WSRF.cycle = 2
	var before := file_of("1")
	await ends(WSRF.start_game("2"))
	assert_eq([WSRF.active_slot, WSRF.cycle, WSRF.get_checkpoint()], ["2", 0, ""])
	assert_eq(
		[named("Player").coins, named("Guard").is_friend, named("Boss").health], [0, false, 10]
	)
	assert_eq([slots(), file_of("1")], [["1"], before])


func test_continue_takes_the_newest_save_and_later_saves_go_to_its_slot():
	await play_slot("2", 22)
	await play_slot("1", 11)
	WSRF.active_slot = "2"
	var other := file_of("2")
	assert_eq([await coins_in(""), WSRF.active_slot], [11, "1"])
	named("Player").coins = 12
	await ends(WSRF.rest(named("Camp")))
	assert_eq([await coins_in("1"), file_of("2"), slots()], [12, other, ["1", "2"]])
	assert_stands(named("Player"), 11)


func test_continue_passes_over_a_kept_copy():
	await play_slot("2", 22)
	await play_slot("1", 11)
	await play_slot("1", 1)
	WSRF.delete_save("1")
	assert_true(WSRF.list_saves()[0].kept)
	assert_eq(await coins_in(""), 22)


func test_continue_opens_the_present_level_anew_so_that_it_reads_the_saved_flags():
	await ends(WSRF.start_game("1"))
	Story.has_met = true
	named("Boss").free()
	await ends(WSRF.rest(named("Camp")))
	Story.has_met = false
	named("Coin").free()
	listen()
	await ends(WSRF.continue_game())
	assert_eq([named("Guard").is_friend, named("Boss"), named("Coin").health], [true, null, 10])
	assert_eq([heard.count("load_completed"), heard.count("actor_recreated")], [1, 0])
	assert_stands(named("Player"), 11)


func test_an_end_saves_forgets_and_then_saves_no_more():
	await ends(WSRF.start_game("1"))
	await walk_to(MINES)
	await light("Cave")
	named("Player").coins = 7
	Story.has_met = true
	get_tree().paused = true
	var ending := WSRF.end_game()
	var late := WSRF.quick_save()
	await ends(ending)
	await ends(late, "cancelled")
	assert_eq([scene().name, get_tree().paused], [&"Title", false])
	assert_eq([Story.has_met, WSRF.get_checkpoint()], [false, ""])
	var saved := file_of("1")
	await open_scene(ProjectSettings.get_setting("wsrf/game/first_scene"))
	await ends(WSRF.rest(named("Camp")))
	await ends(WSRF.end_game())
	assert_eq([file_of("1"), slots()], [saved, ["1"]])
	assert_eq([await coins_in("1"), named("Guard").is_friend], [7, true])
	await ends(WSRF.rest(named("Cave")))
	assert_ne(file_of("1"), saved)


func test_the_game_goes_on_if_its_last_save_fails():
	await ends(WSRF.start_game("1"))
	named("Player").coins = 7
	break_the_disk()
	expect_error("end_game ended with save_failed")
	await ends(WSRF.end_game(), "save_failed")
	assert_eq([named("Player").coins, WSRF.is_busy()], [7, false])


func test_new_game_plus_keeps_the_player_and_the_autoloads_and_forgets_the_worlds():
	await ends(WSRF.start_game("1"))
	named("Boss").free()
	await walk_to(MINES)
	await light("Cave")
	named("Player").coins = 7
	named("Player").health = 1
	Story.has_met = true
	await ends(WSRF.new_game_plus())
	assert_eq([WSRF.cycle, WSRF.active_slot, WSRF.get_checkpoint()], [1, "1", ""])
	assert_eq([named("Player").coins, named("Player").health], [7, 100])
	assert_eq(
		[named("Guard").health, named("Guard").is_friend, named("Boss").health], [20, true, 10]
	)
	assert_stands(named("Player"), 0)
	named("Guard").free()
	await ends(WSRF.rest(named("Camp")))
	assert_eq(named("Guard").health, 20)
	await ends(WSRF.end_game())
	assert_eq([WSRF.cycle, slots()], [0, ["1"]])
	assert_eq([await coins_in("1"), WSRF.cycle, named("Guard").health], [7, 1, 20])


func test_new_game_plus_can_name_a_level_and_keep_the_sites():
	await ends(WSRF.start_game("1"))
	var camp := await light("Camp")
	named("Player").position = point(30, 0.5)
	await ends(WSRF.new_game_plus(MINES, true))
	assert_eq([named("Bat").health, named("Wolf"), WSRF.get_checkpoint()], [10, null, ""])
	assert_stands(named("Player"), 0)
	await ends(WSRF.fast_travel(camp))
	assert_eq(named("Guard").health, 20)
	await ends(WSRF.new_game_plus(MINES))
	refused(WSRF.fast_travel(camp), "unknown_site")


func test_new_game_plus_begins_with_full_health():
	set_up_players({refilled_properties = ["health = 100 + coins"]})
	await ends(WSRF.start_game("1"))
	named("Player").coins = 7
	named("Player").health = 1
	await ends(WSRF.new_game_plus())
	assert_eq(named("Player").health, 107)


func test_a_first_level_with_no_player_gets_the_one_of_the_setting():
	ProjectSettings.set_setting("wsrf/player/scene", PLAYER)
	await ends(WSRF.start_game("1", level("res://made/bare.tscn", [ground()])))
	named("Player").coins = 7
	await ends(WSRF.new_game_plus("res://made/bare.tscn"))
	assert_eq(named("Player").coins, 7)
	await ends(WSRF.end_game())
	assert_eq(named("Player"), null)


func test_nothing_that_the_old_level_does_as_it_goes_gets_into_the_next_game():
	await ends(WSRF.start_game("1"))
	await ends(WSRF.quick_save())
	await walk_to(MINES)
	if holding == Holding.MANAGER:
		var change := func(path):
			named("Bat").free()
			get_tree().change_scene_to_file(path)
		use_bridge({_change_world = change})
		await ends(WSRF.new_game_plus())
		await walk_to(MINES)
		assert_ne(named("Bat"), null)
		return
	for call in [WSRF.continue_game, WSRF.new_game_plus, WSRF.start_game]:
		await ends(call.call())
		assert_eq(Story.farewells, 0)


func test_a_game_that_ends_during_a_death_continues_after_the_respawn():
	set_up_players({dropped_properties = ["coins"], death_seconds = 9.0})
	await ends(WSRF.start_game("1"))
	await light("Camp")
	named("Player").coins = 7
	named("Wolf").free()
	var death := WSRF.report_death()
	await ends(WSRF.end_game())
	await ends(death, "already_in_state")
	assert_eq([await coins_in("1"), WSRF.deaths, named("Wolf").health], [0, 1, 10])
	await frames(2)
	assert_eq(get_tree().root.find_children("*", "WSRFDrop", true, false).size(), 1)
	await ends(WSRF.new_game_plus())
	await frames(2)
	assert_eq([WSRF.deaths, get_tree().root.find_children("*", "WSRFDrop", true, false)], [1, []])


func test_a_save_that_waits_for_another_game_goes_to_the_slot_of_that_game():
	await play_slot("2", 22)
	await ends(WSRF.start_game("1"))
	named("Player").coins = 11
	WSRF.quick_save()
	WSRF.continue_game("2")
	await ends(WSRF.quick_save())
	WSRF.start_game("3")
	await ends(WSRF.quick_save())
	assert_eq([await coins_in("1"), await coins_in("2"), await coins_in("3")], [11, 22, 0])


func test_a_call_that_is_refused_or_fails_early_changes_nothing():
	refused(WSRF.continue_game(), "no_save")
	await ends(WSRF.start_game("1"))
	named("Player").coins = 7
	write_file("user://wsrf/2.json", "{")
	await ends(WSRF.continue_game("2"), "corrupt_save")
	refused(WSRF.continue_game("3"), "no_save")
	refused(WSRF.start_game("x".repeat(300)), "invalid_slot")
	expect_error('"res://gone.tscn" is not in the game', 3)
	refused(WSRF.start_game("2", "res://gone.tscn"), "world_missing")
	refused(WSRF.end_game("res://gone.tscn"), "world_missing")
	refused(WSRF.new_game_plus("res://gone.tscn"), "world_missing")
	expect_error("Set wsrf/game/title_scene")
	ProjectSettings.set_setting("wsrf/game/title_scene", "")
	refused(WSRF.end_game(), "world_missing")
	await frames(3)
	assert_eq([named("Player").coins, WSRF.active_slot, WSRF.cycle], [7, "1", 0])

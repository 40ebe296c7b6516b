extends "game.gd"


func test_the_end_comes_in_order_and_later_in_the_frame():
	await open_forest({rest_transition = RestSite.TRANSITION_IMMEDIATE, save_enabled = false})
	listen()
	var ticket := WSRF.rest(named("Camp"))
	var frame := Engine.get_process_frames()
	assert_eq([ticket.kind, ticket.site_id, ticket.accepted], ["rest", id_of("Camp"), true])
	assert_eq([heard, ticket.result, WSRF.get_current_operation()], [[], null, ticket])
	WSRF.rest_completed.connect(
		func(result): heard.append([ticket.result == result, WSRF.is_busy()])
	)
	ticket.completed.connect(func(_result): heard.append("completed"))
	var result := await ends(ticket)
	assert_eq(
		heard.slice(-4), ["rest_completed", [true, false], "operation_completed", "completed"]
	)
	assert_eq(Engine.get_process_frames(), frame)
	assert_eq([result.ok, result.operation_id, ticket.progress], [true, ticket.id, 1.0])


func test_a_refusal_completes_once_and_tells_nobody_else():
	listen()
	var ticket := WSRF.respawn()
	refused(ticket, "no_checkpoint")
	ticket.completed.connect(func(result): heard.append(result.status))
	await frames(3)
	assert_eq(await ticket.wait(), ticket.result)
	assert_eq(await ticket.wait(), ticket.result)
	assert_eq(heard, [WSRFResult.STATUS_REJECTED])


func test_wait_keeps_a_ticket_that_nobody_holds():
	var ticket := WSRF.reset_region("*")
	await frames(2)
	var waiting := ticket.wait()
	ticket = null
	assert_true((await waiting).ok)


func test_bad_calls_give_a_code_and_change_nothing():
	await open_forest()
	var freed = Node.new()
	freed.free()
	var outside := site("Outside", 0)
	listen()
	for bad in [
		null, freed, 7, "", "no|such", "nonsense", named("Wolf"), outside, RefCounted.new()
	]:
		refused(WSRF.discover_site(bad), "unknown_site")
		refused(WSRF.activate_site(bad), "unknown_site")
		refused(WSRF.interact(bad), "unknown_site")
		refused(WSRF.rest(bad), "unknown_site")
		refused(WSRF.respawn_at(bad), "unknown_site")
		refused(WSRF.fast_travel(bad), "unknown_site")
		refused(WSRF.fast_travel_same_world(bad), "unknown_site")
		assert_false(WSRF.set_checkpoint(bad))
		assert_eq(WSRF.get_site_state(bad), RestSite.STATE_UNDISCOVERED)
		refused(WSRF.apply_save_data(bad), "corrupt_save")
	for bad in [null, freed, 7, "no|such", named("Ground"), outside]:
		refused(WSRF.reset_actor(bad), "unknown_actor")
	for index in [-1, 3, 1 << 40]:
		refused(WSRF.rest(named("Camp"), index), "no_player")
		assert_eq([WSRF.get_checkpoint(index), WSRF.get_player(index)], ["", null])
		assert_false(WSRF.place_player(point(1), index))
	refused(WSRF.respawn(), "no_checkpoint")
	refused(WSRF.respawn_at(named("Camp")), "not_activated")
	refused(WSRF.fast_travel(named("Camp")), "not_activated")
	refused(WSRF.quick_load(), "no_save")
	assert_eq([WSRF.continue_transition(99), WSRF.cancel_operation(-1)], [false, false])
	assert_eq([WSRF.get_world_id(freed), WSRF.find_site("no|such")], ["", null])
	await frames(3)
	outside.free()
	assert_eq([heard, WSRF.get_sites().size(), WSRF.is_busy()], [[], 0, false])
	assert_stands(named("Player"), 0)


func test_mistakes_in_a_call_are_printed():
	await open_forest({region = "", reset_on_respawn = false})
	expect_error("has no region to reset")
	refused(WSRF.rest(named("Camp")), "no_region")
	expect_error("reset_region needs a region")
	refused(WSRF.reset_region(" "), "no_region")
	expect_error("place_player can't put", 3)
	for bad in [Transform2D(), Vector3(NAN, 0, 0), null]:
		assert_false(WSRF.place_player(bad))
	expect_error("set_player needs a node")
	WSRF.set_player("Player")
	await frames()


func test_a_broken_save_changes_nothing():
	await open_forest({save_enabled = false})
	var camp := await light("Camp")
	named("Wolf").free()
	write_file("user://wsrf/quick.json", "{ not a save")
	use_bridge({_handle_travel_failure = func(_result): fail("nobody was on the way")})
	var result := await ends(WSRF.quick_load(), "corrupt_save")
	assert_eq([result.status, result.phase], [WSRFResult.STATUS_FAILED, "read"])
	assert_eq([WSRF.get_checkpoint(), named("Wolf")], [camp, null])


func test_a_second_operation_is_refused_as_busy():
	expect_warning("WSRF.report_death()")
	await open_forest()
	await light("Camp")
	var first := WSRF.rest(named("Camp"))
	var camp := named("Camp")
	for second in [
		WSRF.rest(camp),
		WSRF.respawn(),
		WSRF.fast_travel(camp),
		WSRF.quick_load(),
		WSRF.new_game(),
		WSRF.activate_site(named("Tower"))
	]:
		refused(second, "busy")
		assert_eq(second.result.status, WSRFResult.STATUS_REJECTED_BUSY)
	await ends(first)
	assert_eq(WSRF.get_site_state(named("Tower")), RestSite.STATE_UNDISCOVERED)


func test_resets_run_in_the_order_asked():
	await open_forest()
	WSRF.reset_started.connect(func(request): heard.append("+" + request.reason))
	WSRF.reset_completed.connect(func(report): heard.append("-" + report.request.reason))
	WSRF.reset_started.connect(func(_r): WSRF.reset_region("*", "C"), CONNECT_ONE_SHOT)
	WSRF.reset_region("*", "A")
	WSRF.reset_actor(named("Wolf"), "B")
	refused(WSRF.rest(named("Camp")), "busy")
	await frames(2)
	assert_eq(heard, ["+A", "-A", "+B", "-B", "+C", "-C"])


func test_the_three_transitions():
	await open_forest({save_enabled = false})
	var camp := named("Camp").get_node("RestSite")
	for transition in [RestSite.TRANSITION_IMMEDIATE, RestSite.TRANSITION_NEXT_FRAME]:
		camp.rest_transition = transition
		var frame := Engine.get_process_frames()
		await ends(camp.rest())
		assert_eq(Engine.get_process_frames() - frame, transition)
	camp.rest_transition = RestSite.TRANSITION_MANUAL
	var ticket: WSRFTicket = camp.rest()
	await frames(10)
	assert_eq([ticket.phase, WSRF.continue_transition(ticket.id - 1)], ["transition", false])
	assert_eq(
		[WSRF.continue_transition(ticket.id), WSRF.continue_transition(ticket.id)], [true, false]
	)
	await ends(ticket)
	WSRF.rest_started.connect(func(started): assert_true(WSRF.continue_transition(started.id)))
	await ends(camp.rest())


func test_a_barrier_times_out_in_real_time():
	await open_forest({rest_transition = RestSite.TRANSITION_MANUAL})
	named("Wolf").free()
	ProjectSettings.set_setting("wsrf/operations/transition_timeout_seconds", 0.1)
	Engine.time_scale = 0
	expect_error("WSRF.continue_transition")
	var result := await ends(WSRF.rest(named("Camp")), "timed_out")
	assert_eq([result.status, result.phase], [WSRFResult.STATUS_TIMED_OUT, "transition"])
	assert_eq(named("Wolf"), null)


func test_cancelling_works_until_the_world_changes():
	await open_forest()
	named("Wolf").free()
	var ticket := WSRF.rest(named("Camp"))
	assert_true(WSRF.cancel_operation(ticket.id))
	assert_eq([ticket.result.status, WSRF.is_busy()], [WSRFResult.STATUS_CANCELLED, false])
	listen()
	await ends(ticket, "cancelled")
	assert_has(heard, "site_activated")
	assert_eq([named("Wolf"), WSRF.has_save()], [null, false])
	ticket = WSRF.rest(named("Camp"))
	WSRF.reset_started.connect(func(_request): assert_false(WSRF.cancel_operation(ticket.id)))
	await ends(ticket)


func test_asking_again_at_every_refusal_does_not_hang_the_frame():
	expect_warning("WSRF.report_death()")
	await open_forest()
	await light("Camp")
	WSRF.rest(named("Camp"))
	var tries := 1
	while not (await WSRF.respawn().wait()).ok:
		tries += 1
	assert_true(tries > 1)


func test_a_new_game_may_be_followed_by_a_scene_change():
	await open_forest()
	await light("Camp")
	named("Boss").free()
	var save := WSRF.quick_save("old")
	var ticket := WSRF.new_game()
	assert_eq(
		[WSRF.get_checkpoint(), WSRF.get_current_site(), WSRF.get_sites().size()], ["", "", 0]
	)
	await open_scene(FOREST)
	await ends(save)
	await ends(ticket)
	assert_ne(named("Boss"), null)
	await ends(WSRF.quick_load("old"))
	assert_eq([named("Boss"), WSRF.get_checkpoint()], [null, id_of("Camp")])


func test_a_lambda_is_still_connected_at_quit():
	assert_true(await in_new_process("connect_lambdas"))


func connect_lambdas():
	WSRF.reset_completed.connect(func(_report): pass)
	WSRF.menu_closed.connect(func(): pass)
	await WSRF.reset_region("*").wait()
	return true


func test_quitting_in_the_middle_of_a_rest_still_makes_the_save_behind_it():
	assert_true(await in_new_process("quit_while_resting"))
	assert_true(WSRF.has_save("last"))


func quit_while_resting():
	await open_forest({rest_transition = RestSite.TRANSITION_MANUAL})
	WSRF.rest(named("Camp"))
	WSRF.quick_save("last")
	await frames(3)
	return not WSRF.has_save("last")


func test_a_game_that_only_resets_gets_no_file_no_ui_and_no_input_action():
	assert_true(await in_new_process("only_reset"))
	assert_false(DirAccess.dir_exists_absolute("user://wsrf"))


func only_reset():
	await open_scene(
		level(FOREST, [ground(), player(), thing("Wolf", StateComponent.PRESET_ENEMY)])
	)
	named("Wolf").free()
	await ends(WSRF.reset_region("Forest"))
	await frames(3)
	assert_ne(named("Wolf"), null)
	var names := get_tree().root.get_children(true).map(func(node): return String(node.name))
	assert_eq(names, ["TestRunner", "Forest"])
	assert_eq(InputMap.get_actions().filter(func(action): return not action.begins_with("ui_")), [])
	return not ResourceLoader.has_cached("res://addons/wsrf/ui/presenter.gd")

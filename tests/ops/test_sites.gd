extends "game.gd"

const ACTIVATION := [
	"operation_started",
	"site_state_changed",
	"site_discovered",
	"site_state_changed",
	"site_activated",
	"site_became_current",
	"activation_presentation_requested"
]
const REST := ["rest_started", "reset_started", "reset_completed", "rest_effects_requested"]


func walk_to(x: float):
	named("Player").position = point(x, 0.5)
	await physics_frames(5)


func test_finding_a_site_does_not_light_it():
	await open_forest()
	WSRF.site_state_changed.connect(func(id, from, to): heard.append([id, from, to]))
	named("Camp").get_node("RestSite").discovered.connect(func(): heard.append("discovered"))
	await walk_to(10)
	assert_eq(heard, [[id_of("Camp"), 0, 1], "discovered"])
	assert_eq([WSRF.get_checkpoint(), WSRF.has_save()], ["", false])
	var again := WSRF.discover_site(id_of("Camp"))
	refused(again, "already_in_state")
	assert_true(again.result.ok)


func test_a_first_activation_in_order():
	await open_forest({open_menu_after_activation = true})
	listen()
	var ticket := WSRF.interact(named("Camp"))
	assert_eq(WSRF.get_site_state(named("Camp")), RestSite.STATE_ACTIVATED)
	assert_eq([WSRF.get_checkpoint(), WSRF.get_current_site()], [id_of("Camp"), id_of("Camp")])
	await ends(ticket)
	assert_eq(heard, ACTIVATION + ["save_completed", "menu_opened", "operation_completed"])
	heard.clear()
	await ends(WSRF.activate_site(named("Camp")), "already_in_state")
	assert_eq(heard, [])


func test_an_activation_that_rests_saves_once():
	await open_forest({rest_on_first_activation = true})
	listen()
	var ticket := WSRF.activate_site(named("Camp"))
	assert_true(WSRF.is_busy())
	WSRF.rest_completed.connect(
		func(r): assert_eq([r.operation_id, WSRF.is_busy()], [ticket.id, true])
	)
	await ends(ticket)
	assert_eq(
		heard, ACTIVATION + REST + ["save_completed", "rest_completed", "operation_completed"]
	)


func test_an_activation_whose_rest_fails_leaves_the_site_lit():
	await open_forest({rest_on_first_activation = true})
	use_bridge({_apply_rest_effects = func(_ticket): return false})
	var result := await ends(WSRF.activate_site(named("Camp")), "effects_failed")
	assert_eq([result.status, result.phase], [WSRFResult.STATUS_FAILED, "effects"])
	assert_eq([WSRF.get_checkpoint(), WSRF.has_save()], [id_of("Camp"), false])


func test_interacting_opens_the_menu_of_an_active_site_only():
	await open_forest({activation_mode = RestSite.ACTIVATION_MANUAL})
	refused(WSRF.interact(named("Camp")), "not_activated")
	await light("Camp")
	assert_false(WSRF.is_menu_open())
	await ends(WSRF.interact(named("Camp")))
	assert_true(WSRF.is_menu_open())


func test_a_rest_resets_then_heals_then_saves():
	await open_forest({region = "Forest"}, [thing("Bat", StateComponent.PRESET_ENEMY, "Mines")])
	for victim in ["Wolf", "Boss", "Coin", "Bat"]:
		named(victim).queue_free()
	var heal := func(_ticket):
		assert_ne(named("Wolf"), null)
		await frames(3)
		named("Player").coins = 7
	use_bridge({_apply_rest_effects = heal})
	listen()
	named("Camp").get_node("RestSite").rested.connect(func(): heard.append("rested"))
	var result := await ends(WSRF.rest(named("Camp")))
	heard.assign(heard.filter(func(name): return not name.begins_with("actor_")))
	var end := ["rested", "save_completed", "rest_completed", "operation_completed"]
	assert_eq(heard, ACTIVATION + REST + end)
	assert_eq([named("Boss"), named("Coin"), named("Bat")], [null, null, null])
	assert_eq(
		[result.reset_report.recreated, result.reset_report.request.reason], [1, WSRF.REASON_REST]
	)
	named("Player").coins = 0
	await ends(WSRF.quick_load())
	assert_eq(named("Player").coins, 7)


func test_an_actor_that_fails_is_a_warning_or_an_end():
	var source := "extends Node\nvar n := 0\nfunc _wsrf_capture(): return n\n"
	var stubborn := thing("Stubborn", StateComponent.PRESET_ENEMY)
	stubborn.set_script(
		write_script("res://made/stubborn.gd", source + "func _wsrf_restore(_n): return false")
	)
	await open_forest({}, [stubborn])
	expect_error("Stubborn could not be restored", 2)
	named("Stubborn").n = 1
	var result := await ends(WSRF.rest(named("Camp")))
	assert_eq(result.status, WSRFResult.STATUS_SUCCEEDED_WITH_WARNINGS)
	assert_has(result.warnings[0], "Stubborn")
	named("Camp").get_node("RestSite").abort_on_reset_failure = true
	named("Stubborn").n = 2
	result = await ends(WSRF.rest(named("Camp")), "reset_failed")
	assert_eq([result.phase, result.reset_report.failures.size()], ["reset", 1])


func test_a_failed_save_fails_the_rest_and_keeps_its_report():
	await open_forest()
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_BOTH)
	expect_error("the bridge has no _save_project")
	WSRF.save_completed.connect(func(saved): heard.append(saved.code))
	var result := await ends(WSRF.rest(named("Camp")), "save_failed")
	assert_eq([result.phase, heard, WSRF.has_save()], ["save", ["save_failed"], true])
	assert_ne(result.reset_report, null)


func test_save_modes():
	await open_forest()
	use_bridge({_save_project = func(data, slot): heard.append([typeof(data), slot])})
	for mode in [WSRF.SAVE_DISABLED, WSRF.SAVE_QUICK, WSRF.SAVE_PROJECT, WSRF.SAVE_BOTH]:
		ProjectSettings.set_setting("wsrf/save/mode", mode)
		WSRF.active_slot = "slot %d" % mode
		heard.clear()
		await ends(WSRF.rest(named("Camp")))
		assert_eq(WSRF.has_save(), mode in [WSRF.SAVE_QUICK, WSRF.SAVE_BOTH])
		assert_eq(heard, [[TYPE_DICTIONARY, WSRF.active_slot]] if mode >= WSRF.SAVE_PROJECT else [])


func test_project_saves_that_await_keep_their_order():
	await open_forest()
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	var store := func(_data, slot):
		await frames(6 if slot == "first" else 1)
		heard.append(slot)
	use_bridge({_save_project = store})
	WSRF.active_slot = "first"
	WSRF.activate_site(named("Camp"))
	WSRF.active_slot = "second"
	await light("Tower")
	assert_eq(heard, ["first", "second"])


func test_a_save_asked_during_a_rest_is_captured_after_it():
	await open_forest({save_enabled = false})
	named("Wolf").free()
	WSRF.rest(named("Camp"))
	await ends(WSRF.quick_save())
	named("Wolf").free()
	await ends(WSRF.quick_load())
	assert_ne(named("Wolf"), null)


func test_a_load_may_follow_its_save_on_the_next_line():
	await open_forest()
	WSRF.quick_save()
	await ends(WSRF.quick_load())


func test_a_checkpoint_is_taken_again_on_return():
	var flags := [
		site("A", 5, {}, RestSite.PRESET_CHECKPOINT), site("B", -5, {}, RestSite.PRESET_CHECKPOINT)
	]
	await open_forest({}, flags)
	listen()
	for stop in [[5, "A", 1], [-5, "B", 2], [5, "A", 3], [0, "A", 3], [5, "A", 3]]:
		await walk_to(stop[0])
		await until(
			func(): return heard.count("operation_completed") == heard.count("operation_started")
		)
		assert_eq([WSRF.get_checkpoint(), heard.count("save_completed")], [id_of(stop[1]), stop[2]])
	assert_eq(heard.count("site_activated"), 2)


func test_a_waypoint_becomes_current_but_no_checkpoint():
	await open_forest({}, [site("Stone", 30, {}, RestSite.PRESET_WAYPOINT)])
	var camp := await light("Camp")
	var stone := await light("Stone")
	assert_eq([WSRF.get_current_site(), WSRF.get_checkpoint()], [stone, camp])
	assert_eq([WSRF.set_checkpoint(stone), WSRF.set_checkpoint(named("Tower"))], [false, false])
	refused(WSRF.rest(stone), "not_allowed")
	refused(WSRF.respawn_at(stone), "not_allowed")
	await ends(WSRF.quick_load())
	assert_eq(WSRF.get_current_site(), camp)


func test_only_a_load_or_a_new_game_takes_a_site_back():
	await open_forest({save_enabled = false})
	await ends(WSRF.quick_save("dark"))
	await light("Camp")
	await ends(WSRF.quick_save("lit"))
	await ends(WSRF.reset_region("*", WSRF.REASON_REGION, true))
	var note := func(node):
		if node is RestSite and node.display_name == "Camp":
			node.state_restored.connect(func(site_state): heard.append(site_state))
	get_tree().node_added.connect(note)
	await open_scene(FOREST)
	await ends(WSRF.quick_load("dark"))
	await ends(WSRF.quick_load("lit"))
	await ends(WSRF.new_game())
	assert_eq(heard, [2, 0, 2, 0])


func test_sites_are_described_while_they_are_away():
	var cave := await explore({thumbnail = "res://cave.png", region = "Mines"})
	await ends(WSRF.discover_site(named("Tower")))
	var sites := WSRF.get_sites()
	assert_eq(
		sites.map(func(info): return [info.display_name, info.state]), [["Tower", 1], ["Cave", 2]]
	)
	var info := sites[1]
	assert_eq([info.id, info.scene_path, info.world_name], [cave, MINES, "Mines"])
	assert_eq([info.region, info.thumbnail, info.position], ["Mines", "res://cave.png", point(40)])
	assert_ne(info.world_id, WSRF.get_current_world_id())
	assert_eq(
		[WSRF.find_site(cave), WSRF.find_site(sites[0].id)],
		[null, named("Tower").get_node("RestSite")]
	)
	refused(WSRF.rest(cave), "site_missing")


func test_a_site_with_no_lasting_id_says_how_to_mend_it():
	var bare := site("Bare", 0)
	bare.get_node("State").free()
	expect_error("has no StateComponent")
	await open_forest({}, [bare])
	expect_error("WSRF.assign_id")
	var spawned := add(instance(write_scene("res://made/site.tscn", site("Spawned", 50))))
	await frames(2)
	for broken in [named("Bare"), spawned]:
		refused(WSRF.activate_site(broken), "no_stable_id")


func test_a_site_can_be_used_from_its_levels_ready():
	var starter := Node.new()
	starter.set_script(
		write_script("res://made/starter.gd", 'extends Node\nfunc _ready(): WSRF.rest($"../Camp")')
	)
	listen()
	await open_forest({}, [starter])
	await until(func(): return "rest_completed" in heard)
	assert_eq([WSRF.get_checkpoint(), WSRF.has_save()], [id_of("Camp"), true])


func test_the_bridge_named_in_the_settings_is_in_the_tree():
	var source := """
		extends WSRFBridge
		var rests := 0
		func _apply_rest_effects(_ticket: WSRFTicket) -> void:
			await get_tree().process_frame
			rests += 1
		func _prepare_destination(_site: WSRFSiteInfo) -> bool:
			return true
	"""
	write_script("res://made/bridge.gd", source)
	ProjectSettings.set_setting("wsrf/bridge/script", "res://made/bridge.gd")
	await open_forest()
	await ends(WSRF.rest(named("Camp")))
	assert_eq(WSRF.bridge.rests, 1)
	expect_error("wsrf/bridge/script is")
	ProjectSettings.set_setting("wsrf/bridge/script", "res://gone.gd")
	await ends(WSRF.rest(named("Camp")))


func test_a_hook_with_the_wrong_parameters_is_named():
	await open_forest()
	use_bridge({_apply_rest_effects = func(): pass})
	expect_error("_apply_rest_effects can't be called")
	await ends(WSRF.rest(named("Camp")), "effects_failed")


func test_a_bridge_that_is_freed_while_it_waits_fails_the_hook():
	await open_forest()
	var source := """
		extends Node
		signal never
		func _apply_rest_effects(_ticket):
			queue_free()
			return never
	"""
	WSRF.bridge = add(write_script("res://made/mortal.gd", source).new())
	await ends(WSRF.rest(named("Camp")), "effects_failed")
	assert_eq(WSRF.bridge, null)


func test_a_bridge_may_set_up_wsrf_while_it_is_being_made():
	var source := "extends WSRFBridge\nfunc _init():\n\tWSRF.active_slot = 'mine'\n"
	var path := write_file("res://made/eager.gd", source + "\tWSRF.presenter = self\n")
	ProjectSettings.set_setting("wsrf/bridge/script", path)
	var bridge = WSRF.bridge
	assert_eq([WSRF.active_slot, WSRF.presenter], ["mine", bridge])
	await frames()

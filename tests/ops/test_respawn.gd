# needs: both-physics
extends "game.gd"


func respawn_and_stay(body: Node, x := 11.0):
	await ends(WSRF.respawn())
	assert_stands(body, x)
	await physics_frames(10)
	assert_stands(body, x, 0.5, "ten frames later")


func rigid_player() -> Node:
	var body := make("RigidBody", "Player", 0, 0.5, [box()])
	body.add_to_group("player", true)
	return body


func test_a_death_resets_the_region_and_revives_the_player():
	await open_forest()
	await light("Camp")
	var hero := named("Player")
	with(hero, {health = 0, coins = 3})
	named("Wolf").free()
	named("Boss").health = 1
	listen()
	WSRF.player_placed.connect(func(node, at): assert_eq([node, at.origin], [hero, point(11, 0.5)]))
	var result := await ends(WSRF.respawn())
	heard.erase("actor_recreated")
	var steps := ["respawn_started", "reset_started", "reset_completed", "player_placed"]
	steps.append("player_settled")
	assert_eq(heard, ["operation_started"] + steps + ["respawn_completed", "operation_completed"])
	assert_eq(
		[hero.health, hero.coins, named("Wolf").health, named("Boss").health], [100, 3, 10, 10]
	)
	assert_eq(result.reset_report.request.reason, WSRF.REASON_PLAYER_DEATH)
	assert_stands(hero, 11)


func test_a_kill_zone_calls_respawn():
	for transition in [RestSite.TRANSITION_IMMEDIATE, RestSite.TRANSITION_NEXT_FRAME]:
		var zone := trigger("Lava", -10, 0.5, 4)
		zone.add_child(state(StateComponent.PRESET_TRAP, "lava"))
		await open_forest({respawn_transition = transition}, [zone])
		await WSRF.activate_site(named("Camp")).wait()
		var deaths := []
		var die := func(body):
			if body.is_in_group("player"):
				deaths.append(WSRF.respawn())
		named("Lava").body_entered.connect(die)
		await frames()
		named("Lava").get_node("State").recapture_initial_state()
		named("Player").position = point(-10, 0.5)
		await physics_frames(15)
		assert_eq(deaths.map(func(ticket): return ticket.result.code), ["ok"])
		assert_stands(named("Player"), 11)


func test_a_player_that_keeps_its_fall_speed_in_a_variable_stands_still():
	await open_forest()
	await light("Camp")
	with(named("Player"), {position = point(0, 500), fall_speed = 80.0})
	await physics_frames(2)
	WSRF.player_placed.connect(
		func(node, _at): heard.append([node.fall_speed, node.velocity.length()])
	)
	await respawn_and_stay(named("Player"))
	assert_eq(heard, [[0.0, 0.0]])


func test_a_rigid_body_that_falls_at_speed():
	await open_scene(forest({}, [rigid_player()]))
	await light("Camp")
	var body := named("Player")
	WSRF.place_player(point(0, 500))
	await physics_frames(2)
	body.linear_velocity = point(30, -80)
	body.angular_velocity = 9.0 if flat else Vector3(9, 9, 9)
	await physics_frames(3)
	await respawn_and_stay(body)
	assert_near(body.rotation, 0.0 if flat else Vector3.ZERO, 0.02)


func test_a_sleeping_rigid_body():
	await open_scene(forest({}, [rigid_player()]))
	await light("Camp")
	await until(func(): return named("Player").sleeping)
	await respawn_and_stay(named("Player"))


func test_a_player_on_a_moving_platform():
	await open_forest({}, [make("AnimatableBody", "Lift", -30, 2, [box(30)])])
	await light("Camp")
	var lift := named("Lift")
	var ride := lift.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	ride.tween_property(lift, "position", point(-630, 2), 60)
	named("Player").position = point(-30, 3.05)
	await physics_frames(20)
	assert_true(where(named("Player")).x < -31, "it rides")
	await respawn_and_stay(named("Player"))


func test_a_pickup_on_the_way_is_not_collected():
	await open_forest({}, [trigger("Gem", 5, 1.2, 6)])
	await light("Camp")
	await respawn_and_stay(named("Player"))
	assert_eq(named("Gem").touches, 0)


func test_a_death_in_a_paused_or_frozen_game():
	await open_forest()
	await light("Camp")
	for stop in [[true, 1.0], [false, 0.0]]:
		named("Player").position = point(0, 0.5)
		named("Wolf").free()
		get_tree().paused = stop[0]
		Engine.time_scale = stop[1]
		await ends(WSRF.respawn())
		assert_stands(named("Player"), 11)
		assert_ne(named("Wolf"), null)


func test_a_weapon_added_just_after_ready_stays():
	await open_forest()
	var hero := named("Player")
	await hero.create_tween().tween_callback(hero.add_child.bind(make("Node", "Sword"))).finished
	await light("Camp")
	await respawn_and_stay(hero)
	assert_true(hero.has_node("Sword"))


func test_a_checkpoint_passed_during_another_operation_is_activated_afterwards():
	var flag := site("Flag", -10, {}, RestSite.PRESET_CHECKPOINT)
	await open_forest({rest_transition = RestSite.TRANSITION_MANUAL}, [flag])
	var rest := WSRF.rest(named("Camp"))
	for x in [-10, -20]:
		named("Player").position = point(x, 0.5)
		await physics_frames(4)
	assert_eq(WSRF.get_checkpoint(), id_of("Camp"))
	WSRF.continue_transition(rest.id)
	await ends(rest)
	await frames()
	assert_eq(WSRF.get_checkpoint(), id_of("Flag"))


func test_a_death_while_a_checkpoint_is_being_saved():
	await open_forest()
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_BOTH)
	use_bridge({_save_project = func(_data, _slot): await WSRF.respawn_completed})
	var activation := WSRF.activate_site(named("Camp"))
	await frames(2)
	assert_eq(activation.phase, "save")
	await respawn_and_stay(named("Player"))
	await ends(activation)


func test_asking_on_every_tick_below_a_height_is_one_respawn():
	await open_forest()
	await light("Camp")
	listen()
	named("Player").position = point(0, -20)
	for _tick in 20:
		await get_tree().physics_frame
		if where(named("Player")).y < -10:
			WSRF.respawn()
	assert_eq([heard.count("respawn_started"), logged("print")], [1, []])
	assert_stands(named("Player"), 11)


func test_a_freed_player_comes_back_with_its_wiring():
	for is_actor in [true, false]:
		await open_scene(forest({}, [player(0, is_actor)]))
		await WSRF.activate_site(named("Camp")).wait()
		scene().scene_at_ready = named("Player")
		named("Player").renamed.connect(scene().emit_signal.bind("finished"))
		named("Player").queue_free()
		await frames(3)
		await ends(WSRF.respawn())
		assert_stands(named("Player"), 11)
		assert_eq([scene().scene_at_ready, WSRF.get_player()], [named("Player"), named("Player")])
		assert_eq(get_tree().get_node_count_in_group("player"), 1)


func test_a_player_that_frees_itself_and_asks_in_one_breath():
	await open_forest({respawn_transition = RestSite.TRANSITION_IMMEDIATE})
	await light("Camp")
	with(named("Player"), {health = 0, coins = 4}).queue_free()
	await ends(WSRF.respawn())
	await frames(2)
	assert_stands(named("Player"), 11)
	assert_eq([named("Player").health, named("Player").coins], [100, 4])


func test_neither_point_stands_in_for_the_other():
	await open_forest({respawn_point = ^""})
	await light("Camp")
	WSRF.player_placed.connect(func(node, _at): heard.append(where(node)))
	await ends(WSRF.respawn())
	with(named("Camp").get_node("RestSite"), {respawn_point = ^"../Respawn", arrival_point = ^""})
	await ends(WSRF.fast_travel(named("Camp")))
	assert_eq(heard, [Vector2(10, 0), Vector2(10, 0)])


func test_a_site_with_no_place_moves_nobody():
	var idea := with(Node.new(), {name = "Idea"})
	idea.add_child(state(StateComponent.PRESET_PERMANENT_SHORTCUT, "idea"))
	idea.add_child(with(RestSite.new(), {name = "RestSite", show_messages = false}))
	await open_scene(forest({}, [player(3), idea]))
	await light("Idea")
	expect_error("has no place to stand")
	await ends(WSRF.respawn(), "no_place")
	assert_stands(named("Player"), 3)


func test_respawning_elsewhere_keeps_the_checkpoint():
	await open_forest({reset_on_respawn = false, save_on_respawn = true})
	var tower := await light("Tower")
	var camp := await light("Camp")
	named("Wolf").free()
	named("Player").health = 0
	listen()
	await ends(WSRF.respawn_at(tower))
	assert_stands(named("Player"), 21)
	assert_eq([WSRF.get_current_site(), WSRF.get_checkpoint()], [tower, camp])
	assert_eq(
		[named("Wolf"), named("Player").health, heard.count("save_completed")], [null, 100, 1]
	)


func test_rolling_back_to_the_checkpoint():
	await open_forest(
		{roll_back_on_respawn = true}, [thing("Gem", StateComponent.PRESET_UNIQUE_PICKUP)]
	)
	named("Coin").free()
	named("Wolf").free()
	named("Player").coins = 1
	await light("Camp")
	for restarts in [false, false, true]:
		if restarts:
			await ends(WSRF.new_game())
			await ends(WSRF.quick_load())
		named("Gem").free()
		with(named("Player"), {coins = 2, health = 0})
		await ends(
			WSRF.discover_site(named("Tower")),
			"already_in_state" if heard and not restarts else "ok"
		)
		heard.append("once")
		await respawn_and_stay(named("Player"))
		assert_eq([named("Coin"), named("Wolf"), named("Gem") != null], [null, null, true])
		assert_eq([named("Player").coins, named("Player").health], [1, 100])
		assert_eq(WSRF.get_site_state(named("Tower")), RestSite.STATE_DISCOVERED)


func test_a_later_save_keeps_the_moment_to_roll_back_to():
	var gem := thing("Gem", StateComponent.PRESET_UNIQUE_PICKUP)
	await open_forest({roll_back_on_respawn = true}, [gem])
	named("Coin").free()
	named("Player").coins = 1
	await light("Camp")
	named("Gem").free()
	named("Player").coins = 2
	for _round in 2:
		await ends(WSRF.quick_save())
		await ends(WSRF.new_game())
		await ends(WSRF.quick_load())
		assert_eq([named("Gem"), named("Player").coins], [null, 2])
	await respawn_and_stay(named("Player"))
	assert_eq([named("Coin"), named("Gem") != null, named("Player").coins], [null, true, 1])


func test_a_site_that_does_not_roll_back_adds_nothing_to_saves():
	await open_forest()
	await light("Camp")
	await open_scene(title())
	await ends(WSRF.quick_load())
	assert_false(WSRF.build_save_data().has("roll_backs"))


func test_the_start_can_be_the_checkpoint():
	ProjectSettings.set_setting("wsrf/respawn/start_is_checkpoint", true)
	await open_scene(forest({}, [player(-4), thing("Bat", StateComponent.PRESET_ENEMY, "Mines")]))
	named("Player").position = point(60, -20)
	named("Bat").free()
	await respawn_and_stay(named("Player"), -4)
	assert_eq([named("Bat") != null, WSRF.get_checkpoint()], [true, ""])
	await light("Camp")
	await respawn_and_stay(named("Player"))


func test_place_player_from_a_physics_callback_resets_nothing():
	await open_forest({}, [trigger("Spikes", -10)])
	named("Wolf").free()
	named("Player").health = 5
	var safe = named("Tower").get_node("Respawn").global_transform
	var hurt := func(body):
		if body.is_in_group("player"):
			assert_true(WSRF.place_player(safe))
	named("Spikes").body_entered.connect(hurt)
	named("Player").position = point(-10, 0.5)
	await physics_frames(10)
	assert_stands(named("Player"), 21)
	assert_eq([named("Wolf"), named("Player").health, named("Spikes").touches], [null, 5, 1])


func test_the_bridge_may_find_and_place_an_unusual_player():
	await open_forest({}, [make("Node", "Ship", 2, 2)])
	await light("Camp")
	var carry := func(node, at):
		await frames(2)
		node.position = at.origin + point(0, 5)
	use_bridge({_get_player = func(_index): return named("Ship"), _place_player = carry})
	await ends(WSRF.respawn())
	assert_stands(named("Ship"), 11, 5.5)
	assert_stands(named("Player"), 0)


func test_a_player_touches_nothing_while_the_bridge_places_it():
	await open_forest({}, [trigger("Lava", -10)])
	await light("Camp")
	var carry := func(node, at):
		node.position = point(-10, 0.5)
		await physics_frames(6)
		node.global_transform = at
		await physics_frames(3)
	use_bridge({_place_player = carry})
	await respawn_and_stay(named("Player"))
	assert_eq(named("Lava").touches, 0)
	named("Player").position = point(-10, 0.5)
	await physics_frames(4)
	assert_eq(named("Lava").touches, 1, "it is solid again")


func test_a_respawn_point_that_has_no_region_to_reset_says_so():
	expect_error("Flag/RestSite: `region` is empty")
	var flag := site("Flag", 30, {region = ""}, RestSite.PRESET_CHECKPOINT)
	var post := site("Post", 50, {region = "", reset_on_respawn = false})
	await open_forest({}, [flag, post])
	await light("Flag")
	await respawn_and_stay(named("Player"), 31)

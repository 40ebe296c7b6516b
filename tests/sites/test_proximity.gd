# needs: both-physics
extends "res://menu/fixture.gd"

var shown = preload("res://menu/recorder.gd").new()


func before_each():
	super()
	WSRF.presenter = shown


func test_only_a_player_discovers_a_site_and_finding_does_not_light_it():
	await open_camp()
	add(with_shape(CharacterBody2D.new()))
	add(with_shape(Area2D.new()))
	await physics_frames(4)
	assert_eq(camp.get_state(), RestSite.STATE_UNDISCOVERED)
	await walk_to(Vector2.ZERO)
	assert_eq(camp.get_state(), RestSite.STATE_DISCOVERED)
	assert_eq(shown.prompt, camp)
	await walk_to(AWAY)
	assert_eq(shown.prompt, null)
	await walk_to(Vector2.ZERO)
	assert_eq(shown.notifications, ["Camp discovered"])


func test_each_kind_of_player_lights_a_ready_made_site():
	for type in ["CharacterBody2D", "Area2D", "CharacterBody3D", "RigidBody3D", "Area3D"]:
		var flat: bool = type.ends_with("2D")
		var root := Node.new()
		root.name = type
		var body = with_shape(ClassDB.instantiate(type), 0.5)
		body.name = "Player"
		body.position = AWAY if flat else Vector3(50, 0, 0)
		body.collision_layer = 1 << 20
		body.add_to_group("player", true)
		root.add_child(body)
		level = await open_scene(write_scene(new_path(type + ".tscn"), root))
		var fire = load(SITE_2D if flat else SITE_3D).instantiate()
		WSRF.assign_id(fire, "fire")
		add(fire)
		await walk_to(fire.position, level.get_node("Player"))
		assert_false(fire.get_node("Look/Flame").visible, type)
		await key(KEY_E)
		assert_eq(fire.get_node("RestSite").get_state(), RestSite.STATE_ACTIVATED, type)
		assert_true(fire.get_node("Look/Flame").visible, type)


func test_a_wide_sensor_does_not_stand_in_for_its_player():
	await open_camp()
	player.add_child(with_shape(Area2D.new(), 300.0))
	await walk_to(Vector2(200, 0))
	assert_eq(camp.get_state(), RestSite.STATE_UNDISCOVERED)
	player.collision_layer = 2
	await walk_to(AWAY)
	await walk_to(Vector2(200, 0))
	assert_eq(camp.get_state(), RestSite.STATE_DISCOVERED, "unless it alone can be seen")


func test_the_prompt_is_for_sites_where_interacting_does_something():
	await open_camp()
	await walk_to(Vector2.ZERO)
	for change in [
		["built_in_interaction", false], ["activation_mode", RestSite.ACTIVATION_MANUAL]
	]:
		camp.set(change[0], change[1])
		await key(KEY_E)
		assert_eq([shown.prompt, camp.get_state()], [null, RestSite.STATE_DISCOVERED])
		camp.apply_preset(RestSite.PRESET_BONFIRE)
		await frames(2)
		assert_eq(shown.prompt, camp)


func test_the_prompt_goes_with_a_pause_the_player_or_the_site():
	await open_camp()
	await walk_to(Vector2.ZERO)
	get_tree().paused = true
	await key(KEY_E)
	assert_eq([shown.prompt, camp.get_state()], [null, RestSite.STATE_DISCOVERED])
	get_tree().paused = false
	await frames(2)
	assert_eq(shown.prompt, camp)
	WSRF.unload(camp.get_parent())
	await frames(2)
	assert_eq(typeof(shown.prompt), TYPE_NIL)
	await walk_to(Vector2(1000, 0))
	assert_eq(shown.prompt, tower)
	player.free()
	await frames(2)
	assert_eq(shown.prompt, null)


func test_the_prompt_returns_after_a_respawn_and_nothing_is_replayed():
	await open_lit_camp()
	shown.notifications.clear()
	await WSRF.respawn().wait()
	await physics_frames(6)
	assert_eq([shown.prompt, shown.notifications], [camp, []])
	await walk_to(AWAY)
	assert_eq(shown.prompt, null)


func test_the_games_own_action_replaces_the_fallback_and_none_is_added():
	var actions := InputMap.get_actions()
	await open_camp()
	await walk_to(Vector2.ZERO)
	await pad(JOY_BUTTON_Y)
	assert_eq(camp.get_state(), RestSite.STATE_ACTIVATED)
	assert_eq(InputMap.get_actions(), actions)
	ProjectSettings.set_setting("wsrf/input/interact_action", "use")
	InputMap.add_action("use")
	InputMap.action_add_event("use", key_event(KEY_F, true))
	await key(KEY_E)
	assert_false(WSRF.is_menu_open())
	await key(KEY_F)
	assert_true(WSRF.is_menu_open())


func test_a_pad_speaks_for_its_own_player():
	await open_camp(func(root): root.add_child(make_player("Second")))
	await walk_to(Vector2(1000, 0), level.get_node("Second"))
	await walk_to(Vector2.ZERO)
	var event := pad_event(JOY_BUTTON_Y, true)
	event.device = 1
	await send(event)
	await settle()
	assert_eq([WSRF.get_checkpoint(0), WSRF.get_checkpoint(1)], ["", tower.get_site_id()])


func test_an_area_that_is_set_later_finds_the_player_inside():
	await open_camp(func(root): root.get_node("Camp/RestSite").proximity_area = ^"")
	await walk_to(Vector2.ZERO)
	assert_eq(camp.get_state(), RestSite.STATE_UNDISCOVERED)
	camp.proximity_area = ^"../Area"
	await settle()
	assert_eq(camp.get_state(), RestSite.STATE_DISCOVERED)
	expect_error("which is no Area2D or Area3D")
	camp.proximity_area = ^".."
	await settle()
	assert_eq(shown.prompt, null)

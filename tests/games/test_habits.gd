extends "base.gd"
## What games do that were written without WSRF.

const DROPPER := """
	extends Node2D
	var pickups := 0
	func drop(key_scene):
		var key = load(key_scene).instantiate()
		add_child(key)
		key.picked_up.connect(count_pickup)
	func count_pickup():
		pickups += 1
	"""


func test_a_player_that_the_title_screen_hid_respawns_visible_and_awake():
	var player = hero({visible = false, process_mode = PROCESS_MODE_DISABLED})
	add_global(make("Node", "PlayerManager", [player]))
	await open_scene(level("Yard", [site()]))
	player.show()
	player.process_mode = PROCESS_MODE_INHERIT
	await succeed(WSRF.activate_site(scene.get_node("Site")))
	for request in [WSRF.respawn, WSRF.quick_load]:
		await succeed(request.call())
		assert_eq([player.visible, player.process_mode], [true, PROCESS_MODE_INHERIT])


func test_a_player_that_its_death_hid_respawns_visible_and_awake():
	await open_scene(level("Yard", [hero(), site()]))
	var player = scene.get_node("Hero")
	await succeed(WSRF.activate_site(scene.get_node("Site")))
	player.hide()
	player.process_mode = PROCESS_MODE_DISABLED
	await succeed(WSRF.respawn())
	assert_eq([player.visible, player.process_mode], [true, PROCESS_MODE_INHERIT])


func test_a_players_camera_keeps_the_limits_that_the_level_gave_it():
	var player = hero()
	var camera = make("Camera2D", "Camera")
	player.add_child(camera)
	add_global(make("Node", "PlayerManager", [player]))
	await open_scene(level("Yard", [site()]))
	camera.limit_left = 16
	await succeed(WSRF.activate_site(scene.get_node("Site")))
	for request in [WSRF.respawn, WSRF.quick_load]:
		camera.offset = Vector2(3, 3)
		await succeed(request.call())
		assert_eq([camera.limit_left, camera.offset], [16, Vector2.ZERO])


func test_a_load_returns_to_the_main_scene_of_the_save_though_another_holds_the_level():
	var yard = level("Yard", [make("WSRFWorld", "World"), site()])
	var score = make("Label", "Score", [state(StateComponent.PRESET_PERMANENT_SHORTCUT)])
	await open_scene(
		level("Together", [make(yard, "Yard"), hero(), hero({name = "Friend"}), score])
	)
	scene.get_node("Score").text = "2"
	await succeed(WSRF.activate_site(scene.get_node("Yard/Site")))
	await forget_everything()
	await open_scene(level("Alone", [make(yard, "Yard"), hero()]))
	await succeed(WSRF.quick_load())
	if assert_eq(scene.name, &"Together"):
		assert_eq(scene.get_node("Score").text, "2")
	var before = scene
	await succeed(WSRF.quick_load())
	assert_eq(scene, before, "the right main scene is not loaded again")


func test_a_dropped_key_still_tells_its_dropper_after_a_return_and_a_load():
	var vault = await _drop_a_key()
	await open_scene(level("Hall", []))
	await open_scene(vault)
	scene.get_node("Dropper/Key").picked_up.emit()
	assert_eq(scene.get_node("Dropper").pickups, 1)
	var data = WSRF.build_save_data()
	await forget_everything()
	await succeed(WSRF.apply_save_data(data))
	scene.get_node("Dropper/Key").picked_up.emit()
	assert_eq(scene.get_node("Dropper").pickups, 1)


func test_a_save_connects_a_dropped_key_to_no_method_of_the_engine():
	await _drop_a_key()
	var text = JSON.stringify(WSRF.build_save_data())
	assert_has(text, "count_pickup")
	await forget_everything()
	await succeed(WSRF.apply_save_data(JSON.parse_string(text.replace("count_pickup", "hide"))))
	assert_eq(scene.get_node("Dropper/Key").picked_up.get_connections(), [])


func _drop_a_key():
	var key = actor("Key", StateComponent.PRESET_UNIQUE_PICKUP)
	key.set_script(script("key", "extends Node2D\nsignal picked_up"))
	var dropper = make("Node2D", "Dropper", [], {script = script("dropper", DROPPER)})
	var vault = level("Vault", [hero(), dropper])
	await open_scene(vault)
	scene.get_node("Dropper").drop(pack(key))
	await frames(2)
	return vault

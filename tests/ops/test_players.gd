extends "game.gd"


func test_the_group_counts_in_any_letter_case():
	for group in ["Player", "PLAYER", "pLaYeR"]:
		var hero := make("Node", "Hero")
		hero.add_to_group(group, true)
		await open_scene(forest({}, [hero]))
		await ends(WSRF.rest(named("Camp")))
		assert_eq(WSRF.get_player(), named("Hero"))


func test_set_player_comes_before_the_group_and_can_be_taken_back():
	await open_scene(forest({}, [player(0, false), make("Node", "Horse", 3)]))
	await light("Camp")
	WSRF.set_player(named("Horse"))
	await ends(WSRF.respawn())
	assert_stands(named("Horse"), 11)
	assert_stands(named("Player"), 0)
	WSRF.set_player(null)
	assert_eq([WSRF.get_player(), WSRF.get_player(1)], [named("Player"), null])


func test_with_no_player_nothing_happens():
	await open_scene(forest())
	await light("Camp")
	for ticket in [WSRF.rest(named("Camp")), WSRF.respawn(), WSRF.fast_travel(named("Camp"))]:
		refused(ticket, "no_player")
	await ends(WSRF.quick_load())


func test_each_player_has_a_checkpoint_and_keeps_its_index():
	for is_actor in [true, false]:
		await open_scene(forest({}, [player(0, is_actor, "One"), player(3, is_actor, "Two")]))
		await ends(WSRF.rest(named("Camp"), 0))
		await ends(WSRF.rest(named("Tower"), 1))
		scene().move_child(named("Two"), 0)
		named("One").health = 1
		named("Two").free()
		await ends(WSRF.respawn(1))
		assert_stands(named("Two"), 21)
		assert_stands(named("One"), 0)
		assert_eq([WSRF.get_player(0), WSRF.get_player(1)], [named("One"), named("Two")])
		assert_eq(named("One").health, 1)
		await ends(WSRF.quick_load())
		assert_stands(named("One"), 11)
		assert_stands(named("Two"), 21)


func test_a_change_of_world_brings_every_player():
	await open_scene(mines())
	var cave := await light("Cave")
	await open_scene(forest({}, [player(0, true, "One"), player(3, true, "Two")]))
	var tower := await light("Tower", 1)
	named("Two").coins = 2
	WSRF.player_placed.connect(func(node, _at): heard.append([where(node), node.coins]))
	await ends(WSRF.fast_travel(cave))
	assert_eq(heard, [[Vector2(39, 0.5), 0], [Vector2(39, 0.5), 2]])
	assert_eq([WSRF.get_checkpoint(0), WSRF.get_checkpoint(1)], [cave, tower])


func test_a_level_with_no_player_gets_one_from_the_setting():
	await open_scene(mines())
	var cave := await light("Cave")
	await open_scene(forest({}, [player(0, false)]))
	ProjectSettings.set_setting(
		"wsrf/player/scene", write_scene("res://made/miner.tscn", make("Node", "Miner"))
	)
	await ends(WSRF.fast_travel(cave))
	assert_stands(named("Miner"), 39)
	assert_eq([WSRF.get_player(), named("Player")], [named("Miner"), null])


func test_a_level_that_adds_its_player_late_gets_no_second_one():
	var source := """
		extends Node
		func _ready():
			await get_tree().process_frame
			await get_tree().process_frame
			add_sibling(load("res://made/player.tscn").instantiate())
	"""
	var spawner := Node.new()
	spawner.set_script(write_script("res://made/spawner.gd", source))
	player().free()
	await open_scene(mines({}, [spawner]))
	var cave := await light("Cave")
	await open_forest()
	await ends(WSRF.fast_travel(cave))
	await frames(12)
	assert_eq(get_tree().get_node_count_in_group("player"), 1)
	assert_stands(named("Player"), 39)


func test_placing_in_3d_sets_the_facing_and_the_pivots_and_keeps_the_scale():
	var hero := make("VehicleBody", "Car", 0, 0.5, [box()])
	hero.add_child(make("Node", "Pivot", 0, 0, [make("Camera", "Eye")]))
	hero.get_node("Pivot").rotation.x = -0.25
	hero.add_to_group("player", true)
	await open_scene(forest({}, [hero, make("Node", "Ghost")]))
	named("Camp").get_node("Respawn").rotation.y = 1.0
	named("Camp").get_node("Respawn").scale = Vector3(5, 5, 5)
	await light("Camp")
	named("Pivot").rotation = Vector3(1, 1, 0)
	named("Eye").rotation.x = 1.0
	with(named("Car"), {rotation = Vector3(0, 0, PI), linear_velocity = Vector3(9, 0, 0)})
	await ends(WSRF.respawn())
	await physics_frames(10)
	assert_stands(named("Car"), 11)
	assert_near(named("Car").rotation, Vector3(0, 1, 0), 0.01)
	assert_eq(
		[named("Pivot").rotation, named("Eye").rotation], [Vector3(-0.25, 0, 0), Vector3.ZERO]
	)
	WSRF.set_player(named("Ghost"))
	var mirrored := Basis.from_scale(Vector3(-2, 2, 2))
	named("Ghost").global_transform = Transform3D(Basis(Vector3.UP, 2) * mirrored)
	await ends(WSRF.respawn())
	assert_true(named("Ghost").global_basis.is_equal_approx(Basis(Vector3.UP, 1) * mirrored))


func test_placing_in_2d_keeps_the_mirroring_and_snaps_the_camera():
	flat = true
	var hero := player(0, false)
	hero.add_child(with(make("Camera", "Eye"), {position_smoothing_enabled = true}))
	await open_scene(forest({}, [hero]))
	await light("Camp")
	named("Player").scale.x = -1
	await physics_frames(3)
	await ends(WSRF.respawn())
	var now: Transform2D = named("Player").global_transform
	assert_true(
		now.is_equal_approx(Transform2D(Vector2.LEFT, Vector2.DOWN, point(11, 0.5))), str(now)
	)
	assert_near(named("Eye").get_screen_center_position(), point(11, 0.5), 1.0)


func test_a_freed_player_that_is_an_ordinary_actor_comes_back_once():
	for preset in [
		StateComponent.PRESET_CUSTOM,
		StateComponent.PRESET_ENEMY,
		StateComponent.PRESET_UNIQUE_PICKUP
	]:
		var hero := thing("Hero", preset)
		hero.add_to_group("player", true)
		await open_scene(forest({}, [hero]))
		await ends(WSRF.rest(named("Camp")))
		named("Hero").free()
		await ends(WSRF.respawn())
		assert_eq(get_tree().get_nodes_in_group("player"), [named("Hero")] as Array[Node])
		assert_stands(named("Hero"), 11)


func test_a_respawn_revives_the_player_that_was_given_that_index():
	await open_scene(forest({}, [player(0, true, "One"), player(3, true, "Two")]))
	WSRF.set_player(named("Two"), 0)
	WSRF.set_player(named("One"), 1)
	await light("Camp")
	named("One").health = 1
	named("Two").free()
	await ends(WSRF.respawn())
	assert_stands(named("Two"), 11)
	assert_eq([WSRF.get_player(0), named("One").health], [named("Two"), 1])
	WSRF.set_player(null, 0)
	WSRF.set_player(null, 1)


func test_a_load_brings_a_freed_player_back():
	for is_actor in [true, false]:
		await open_scene(forest({}, [player(0, is_actor)]))
		await ends(WSRF.rest(named("Camp")))
		named("Player").free()
		await ends(WSRF.quick_load())
		assert_stands(named("Player"), 11)
		assert_eq(get_tree().get_node_count_in_group("player"), 1)


func test_a_freed_player_outside_the_level_is_back_before_the_new_level_looks_for_it():
	var source := """
		extends Node
		@onready var quarry = get_tree().get_first_node_in_group("player")
	"""
	var hunter := with(Node.new(), {name = "Hunter"})
	hunter.set_script(write_script("res://made/hunter.gd", source))
	forest({}, [world("forest")])
	await open_scene(main(mines({}, [world("mines"), hunter])))
	await light("Cave")
	scene().open(FOREST)
	await frames(2)
	with(named("Player"), {coins = 2, health = 0}).free()
	await ends(WSRF.respawn())
	assert_stands(named("Player"), 41)
	assert_eq([named("Hunter").quarry, named("Player").coins], [named("Player"), 2])
	assert_eq(named("Player").health, 100)


func test_a_player_under_an_autoload_outlasts_the_scene():
	var keeper := Node.new()
	get_tree().root.add_child(keeper)
	await open_scene(mines())
	keeper.add_child(player())
	var cave := await light("Cave")
	await open_scene(forest())
	var hero := keeper.get_child(0)
	await ends(WSRF.fast_travel(cave))
	await physics_frames(5)
	assert_eq([WSRF.get_player(), WSRF.get_world_id(hero), named("Player")], [hero, "", null])
	assert_stands(hero, 39)


func test_a_player_from_outside_starts_a_world_where_it_arrived():
	ProjectSettings.set_setting("wsrf/respawn/start_is_checkpoint", true)
	forest({}, [world("forest")])
	await open_scene(main(mines({is_respawn_point = false}, [world("mines")])))
	var cave := await light("Cave")
	scene().open(FOREST)
	await frames(2)
	await ends(WSRF.fast_travel(cave))
	named("Player").position = point(70, 0.5)
	await ends(WSRF.respawn())
	assert_stands(named("Player"), 39)

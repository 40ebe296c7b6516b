# needs: both-physics
extends "game.gd"
## Hazards, and the safe ground to which they put a player back.

const PUT_BACK := WSRFHazard.EFFECT_PUT_BACK


## Opens a floor that ends at 5, over a pit.
func open_cliff(effect: int, parts := [], body: Node = null):
	var pit := hazard(0, -6, effect, 100)
	await open_scene(level(FOREST, [ground(0, 10), pit, body if body else player()] + parts))
	named("Hazard").triggered.connect(heard.append)
	heard.clear()
	await physics_frames(10)


func test_a_pit_kills_once_and_the_drop_lies_on_the_edge():
	await open_cliff(WSRFHazard.EFFECT_DEATH, [], mortal(DROPS))
	hero().coins = 9
	await walk(6)
	await WSRF.respawn_completed
	await physics_frames(20)
	assert_eq([WSRF.deaths, heard, drops()], [1, [hero()], [[4, {"coins": 9}]]])
	assert_near(where(named("Drop")).y, 0.0, 0.02)
	assert_stands(hero(), 0)


func test_a_pit_puts_the_player_back_clear_of_the_edge():
	await open_cliff(PUT_BACK, [hazard(0, -6, PUT_BACK, 100)])
	for hazard_node in scene().find_children("Hazard", "", true, false).slice(1):
		hazard_node.triggered.connect(heard.append)
	for falls in [1, 2]:
		await walk(6)
		await until(func(): return heard.size() == falls)
		await physics_frames(20)
		assert_eq([heard.size(), WSRF.deaths], [falls, 0])
		assert_near(where(hero()), Vector2(4.1, 0.5), 0.2)


func test_ground_beside_a_hazard_is_not_safe():
	for layer in [1, 0]:
		var spikes := with(hazard(8, 0.5, PUT_BACK), {collision_layer = layer})
		spikes.add_child(state(StateComponent.PRESET_TRAP, "spikes"))
		await open_forest({}, [spikes])
		await stand(3)
		await stand(6.9)
		assert_near(safe_x(), 3.0)
		await stand(8)
		assert_stands(hero(), 3)


func test_a_hazard_still_works_after_it_was_reset_or_made_anew():
	var spikes := hazard(8)
	spikes.add_child(state(StateComponent.PRESET_TRAP, "spikes"))
	await open_forest({}, [spikes])
	await frames(2)
	for deaths in [1, 2, 3]:
		await stand(8)
		assert_eq(WSRF.deaths, deaths)
		if deaths == 2:
			named("Danger").free()
			await ends(WSRF.reset_region("*"))


func test_nothing_that_moves_is_safe():
	var lift := make("AnimatableBody", "Lift", 20, -0.5, [box(4)])
	var slab := make("StaticBody", "Slab", 30, -0.5, [box(4)])
	var belt := make("StaticBody", "Belt", 40, -0.5, [box(4)])
	belt.constant_linear_velocity = point(0.1)
	await open_cliff(PUT_BACK, [lift, slab, belt])
	var slide := func(): named("Slab").position += point(0.001)
	get_tree().physics_frame.connect(slide)
	await stand(2)
	for x in [20, 30, 40]:
		await stand(x)
		assert_near(where(hero()).y, 0.5, 0.05)
		assert_near(safe_x(), 2.0)
	get_tree().physics_frame.disconnect(slide)


func test_a_brief_touch_and_ground_that_has_crumbled_are_not_safe():
	await open_cliff(PUT_BACK, [make("StaticBody", "Ledge", 20, -0.5, [box(4)])])
	await stand(2)
	hero().position = point(20, 0.5)
	await physics_frames(3)
	assert_near(safe_x(), 2.0)
	await stand(20)
	assert_near(safe_x(), 20.0)
	named("Ledge").free()
	await until(func(): return heard)
	assert_stands(hero(), 2)


func test_a_body_that_falls_through_the_floor_as_it_dies():
	for loses in ["mask", "shape"]:
		await open_with(DROPS)
		await physics_frames(2)
		await stand(30)
		with(hero(), {coins = 1, collision_mask = 0 if loses == "mask" else 1})
		hero().get_node("Shape").disabled = loses == "shape"
		await physics_frames(40)
		await ends(WSRF.report_death())
		assert_near(where(named("Drop")), Vector2(30, 0), 0.02, loses)
		await WSRF.new_game().wait()


func test_tiles_and_a_slope_are_ground():
	var slope := make("StaticBody", "Slope", 20, -0.5, [box(10)])
	slope.rotation = -0.6 if flat else Vector3(0, 0, 0.6)
	await open_cliff(PUT_BACK, [slope, tile_floor(40)])
	for x in [20, 40]:
		hero().position = point(x, 1.5)
		await physics_frames(45)
		assert_near(safe_x(), float(x), 0.3)


## A tile map layer or a grid map, whose top is at 0 for 8 m around x.
func tile_floor(x: float) -> Node:
	var map: Node = TileMapLayer.new() if flat else GridMap.new()
	map.position = point(x - 4) if flat else Vector3(x - 4, -2, -1)
	if flat:
		var source := TileSetAtlasSource.new()
		source.texture = with(PlaceholderTexture2D.new(), {size = Vector2(16, 16)})
		source.create_tile(Vector2i.ZERO)
		map.tile_set = TileSet.new()
		map.tile_set.add_physics_layer()
		map.tile_set.add_source(source, 0)
		var tile := source.get_tile_data(Vector2i.ZERO, 0)
		tile.add_collision_polygon(0)
		var corners := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
		tile.set_collision_polygon_points(0, 0, corners)
		for column in 16:
			map.set_cell(Vector2i(column, 0), 0, Vector2i.ZERO)
	else:
		map.mesh_library = MeshLibrary.new()
		map.mesh_library.create_item(0)
		var cube := with(BoxShape3D.new(), {size = Vector3(2, 2, 2)})
		map.mesh_library.set_item_shapes(0, [cube, Transform3D()])
		for column in 4:
			map.set_cell_item(Vector3i(column, 0, 0), 0)
	return map


func test_a_post_is_safe_only_until_there_is_wider_ground():
	await open_cliff(PUT_BACK, [ground(20, 1), ground(30, 1)], player(20))
	for stop in [[30, 30], [2, 2], [20, 2]]:
		await stand(stop[0])
		assert_near(safe_x(), float(stop[1]))


func test_a_game_with_no_gravity():
	var body := make("CharacterBody", "Player", 0, 0.5, [box()])
	body.add_to_group("player", true)
	await open_scene(level(FOREST, [hazard(6, 0.5, PUT_BACK), body]))
	named("Hazard").triggered.connect(heard.append)
	heard.clear()
	await walk(6, func(): return heard)
	assert_near(where(hero()).x, 4.6, 0.2)


func test_a_rigid_body_and_a_player_who_joins_later():
	await open_cliff(PUT_BACK)
	var body := make("RigidBody", "Second", 2, 0.5, [box()])
	body.add_to_group("player")
	add(body)
	await physics_frames(40)
	WSRF.place_player(point(-3, 0.5), 1)
	await physics_frames(20)
	WSRF.place_player(point(20, -5), 1)
	await until(func(): return heard)
	assert_eq([heard, WSRF.get_safe_position(2)], [[body], null])
	assert_stands(body, -3)
	assert_near(safe_x(0), 0.0)


func test_a_new_level_forgets_the_ground_of_the_last():
	var cave := await explore()
	await stand(-30)
	await ends(WSRF.fast_travel(cave))
	assert_near(safe_x(), 39.0)


func test_mistakes_are_reported():
	var node := WSRFHazard.new()
	node.effect = 7
	expect_error("can't be 7")
	add(node)
	expect_error("needs an Area2D or Area3D")

# needs: both-physics
extends "game.gd"

const ISLAND := "res://made/island.tscn"


func metres(count: float) -> float:
	return count * (32 if flat else 1)


## A room with ground from -20 to 20, the Shrine at 0 and a Crab.
func island() -> String:
	return level(
		ISLAND, [ground(0, 40), site("Shrine", 0), thing("Crab", StateComponent.PRESET_ENEMY)]
	)


func cell(node_name: String, x: float, path: String, values := {}) -> Node:
	var reach := {load_distance = metres(30), unload_distance = metres(40)}
	var stream := with(WSRFStreamCell.new(), {name = "Cell", scene_path = path}.merged(reach))
	return make("Node", node_name, x, 0, [with(stream, values)])


func go_to(x: float):
	WSRF.place_player(point(x, 0.5))
	await frames(3)


## Lights the Shrine at 300 and returns to the start, with the room unloaded. Gives its ID.
func visit_island(parts := [cell("Far", 300, island())]) -> String:
	await open_forest({}, parts)
	named("Player").set_physics_process(false)
	await go_to(290)
	await until(func(): return named("Shrine") != null)
	var shrine := await light("Shrine")
	await go_to(0)
	named("Player").set_physics_process(true)
	assert_eq(named("Shrine"), null)
	return shrine


func test_a_cell_follows_the_player_and_remembers_its_actors():
	await open_forest({}, [cell("Near", 60, island())])
	var stream := named("Cell")
	await go_to(25)
	assert_eq(stream.get_room(), null)
	await go_to(35)
	await until(func(): return stream.get_room() != null)
	assert_stands(named("Shrine"), 60, 0)
	named("Crab").free()
	await go_to(25)
	assert_ne(stream.get_room(), null, "between the two distances")
	await go_to(15)
	assert_eq(stream.get_room(), null)
	await go_to(35)
	await until(func(): return stream.get_room() != null)
	assert_eq([named("Crab"), named("Shrine") != null], [null, true])
	await ends(WSRF.rest(named("Camp")))
	assert_ne(named("Crab"), null)


func test_two_cells_of_one_scene_keep_separate_state():
	await open_forest({}, [cell("East", 25, island()), cell("West", -25, ISLAND)])
	await until(
		func(): return named("East").has_node("Island") and named("West").has_node("Island")
	)
	named("East").get_node("Island/Crab").free()
	await open_scene(FOREST)
	await until(
		func(): return named("East").has_node("Island") and named("West").has_node("Island")
	)
	assert_eq(
		[named("East").has_node("Island/Crab"), named("West").has_node("Island/Crab")],
		[false, true]
	)


func test_travel_loads_the_cell_and_the_hold_ends_with_it():
	var shrine := await visit_island()
	assert_eq(WSRF.get_sites()[0].scene_path, ISLAND)
	WSRF.player_placed.connect(func(_node, _at): heard.append(named("Shrine") != null))
	await ends(WSRF.fast_travel(shrine))
	await physics_frames(10)
	assert_stands(named("Player"), 299)
	await go_to(0)
	assert_eq([heard, named("Shrine")], [[true, true], null])


func test_the_ground_may_be_in_another_cell_than_the_site():
	var shore := cell("Shore", 310, level("res://made/shore.tscn", [ground(0, 60)]))
	var shrine := await visit_island([cell("Far", 300, level(ISLAND, [site("Shrine", 0)])), shore])
	await open_scene(mines({}, [player()]))
	await ends(WSRF.respawn_at(shrine))
	assert_ne(named("Shore").get_node("Cell").get_room(), null)
	await physics_frames(10)
	assert_stands(named("Player"), 301)


func test_a_cell_inside_a_cell():
	var region := level("res://made/region.tscn", [cell("Inner", 0, island())])
	var shrine := await visit_island([cell("Far", 300, region)])
	await ends(WSRF.fast_travel(shrine))
	assert_stands(named("Player"), 299)


func test_a_named_room_is_found_after_its_cell_was_renamed_and_moved():
	await visit_island([cell("Far", 300, island(), {room_id = "island"})])
	await open_scene(title())
	forest({}, [player(), cell("Renamed", 310, ISLAND, {room_id = "island"})])
	await ends(WSRF.quick_load())
	assert_stands(named("Player"), 311)


func test_at_five_frames_a_second_the_player_lands_on_ground():
	await visit_island()
	var call := [get_script().resource_path, "land_slowly", Marshalls.variant_to_base64([])]
	var game := start_game(["--fixed-fps", "5", "--", "--child"] + call)
	await game.finished()
	assert_has(game.errors, "@@ pass ")
	assert_eq(game.exit_code, 0, game.errors)


func land_slowly():
	await open_scene(title())
	await ends(WSRF.quick_load())
	var before := Engine.get_physics_frames()
	await frames(4)
	assert_true(Engine.get_physics_frames() - before > 20, "many steps to a frame")
	assert_stands(named("Player"), 301)


func test_a_cancelled_travel_lets_its_cell_go():
	var shrine := await visit_island()
	use_bridge({_prepare_destination = func(_site): await frames(1000)})
	var ticket := WSRF.fast_travel(shrine)
	await until(func(): return named("Shrine") != null)
	await frames(3)
	assert_true(WSRF.cancel_operation(ticket.id))
	await frames(3)
	assert_eq(named("Shrine"), null)
	assert_stands(named("Player"), 0)
	await frames(1000)


func test_a_cell_that_cant_load_says_so_once_and_moves_nobody():
	var shrine := await visit_island()
	named("Cell").scene_path = "res://gone.tscn"
	expect_error('Far/Cell: The scene "res://gone.tscn" is missing')
	expect_error("travel ended with world_missing")
	await ends(WSRF.fast_travel(shrine), "world_missing")
	await frames(5)
	assert_stands(named("Player"), 0)


func test_a_placeholder_is_filled():
	var room := with(instance(island()), {position = point(300)})
	room.set_scene_instance_load_placeholder(true)
	await open_forest({}, [room])
	named("Island").create_instance(true)
	await frames(2)
	var shrine := await light("Shrine")
	named("Crab").free()
	await open_scene(FOREST)
	assert_true(named("Island") is InstancePlaceholder)
	await ends(WSRF.fast_travel(shrine))
	await physics_frames(10)
	assert_stands(named("Player"), 299)
	assert_eq(named("Crab"), null)


func open_room(path: String):
	scene().add_child(with(load(path).instantiate(), {position = point(300)}))


func test_a_game_that_swaps_rooms_itself():
	await open_forest()
	open_room(island())
	await frames(2)
	var shrine := await light("Shrine")
	WSRF.unload(named("Island"))
	await frames(2)
	var later := func(info):
		await frames(30)
		assert_stands(named("Player"), 0, 0.5, "nobody moves until there is ground")
		open_room(info.scene_path)
	use_bridge({_prepare_destination = func(info): later.call_deferred(info)})
	await ends(WSRF.fast_travel(shrine))
	await physics_frames(10)
	assert_stands(named("Player"), 299)


func test_a_room_that_never_comes_times_out():
	await open_forest()
	open_room(island())
	await frames(2)
	await light("Shrine")
	WSRF.unload(named("Island"))
	ProjectSettings.set_setting("wsrf/operations/timeout_seconds", 0.1)
	use_bridge({_handle_travel_failure = func(failure): heard.append(failure.status)})
	expect_error("the site to enter the tree")
	await ends(WSRF.respawn(), "site_missing")
	assert_eq(heard, [WSRFResult.STATUS_TIMED_OUT])
	assert_stands(named("Player"), 0)

extends "game.gd"
## Generated levels, and `WSRF.forget_world`.

const DUNGEON := "res://made/dungeon.tscn"
const COIN := "res://made/coin.tscn"
const BUILDER := """
	extends Node%s
	var at_enter
	func _enter_tree():
		at_enter = WSRF.get_world_parameters()
	func _ready():
		for index in 3:
			var coin = load("res://made/coin.tscn").instantiate()
			coin.position.x = at_enter.get("seed", 0) * 100 + index
			coin.add_to_group("coins")
			add_child(coin)
		var point = get_node("stairs")
		if at_enter.get("slow"):
			remove_child(point)
			for step in 30:
				await get_tree().process_frame
				add_child(Node.new())
			add_child(point)
	"""


func dungeon(parts := [player()]) -> String:
	write_scene(COIN, thing("Coin", StateComponent.PRESET_UNIQUE_PICKUP))
	var usual := [ground(), site("Shrine", 10), spawn_point("stairs", -5)]
	var root := make("Node", "Dungeon", 0, 0, usual + parts)
	var source := BUILDER % ("2D" if flat else "3D") + "signal finished\n"
	root.set_script(write_script("res://made/builder.gd", source))
	return write_scene(DUNGEON, root)


func coins() -> Array:
	return get_tree().get_nodes_in_group("coins").map(func(coin): return int(coin.position.x))


func enter(number: int) -> String:
	await ends(WSRF.go_to_generated(DUNGEON, {seed = number}, "stairs"))
	return WSRF.get_current_world_id()


## Takes a coin and lights the Shrine in room 1, and ends in room 2.
func play_two_rooms() -> Array:
	var first := await enter(1)
	get_tree().get_first_node_in_group("coins").free()
	var shrine := await light("Shrine")
	var second := await enter(2)
	assert_eq([coins(), WSRF.get_site_state(id_of("Shrine"))], [[200, 201, 202], 0])
	return [first, second, shrine]


func check_two_rooms():
	var shrine: String = (await play_two_rooms())[2]
	await ends(WSRF.respawn())
	assert_eq([coins(), WSRF.get_world_parameters()], [[101, 102], {seed = 1}])
	await enter(2)
	await ends(WSRF.fast_travel(shrine))
	assert_eq(coins(), [101, 102])
	await ends(WSRF.go_to(DUNGEON, "stairs"))
	assert_eq([coins(), WSRF.get_world_parameters()], [[0, 1, 2], {}])
	await ends(WSRF.quick_load())
	assert_eq(coins(), [101, 102])


func open_under_main():
	dungeon([world("dungeon")])
	await open_scene(main(forest({}, [world()])))


func test_as_the_current_scene():
	dungeon()
	await open_forest()
	await check_two_rooms()


func test_under_a_main_scene():
	await open_under_main()
	await check_two_rooms()


func test_with_the_games_own_scene_manager():
	await open_under_main()
	var change := func(path):
		await frames(2)
		scene().open(path)
		await frames()
	use_bridge({_change_world = change})
	await check_two_rooms()


func test_a_new_process_rebuilds_the_checkpoints_level_or_the_places():
	await open_under_main()
	await play_two_rooms()
	await ends(WSRF.quick_save())
	assert_eq(await in_new_process("continue_twice"), [[101, 102], [200, 201, 202]])


func test_a_continue_builds_the_level_anew_and_a_new_game_has_no_parameters():
	for under_main in [false, true]:
		dungeon()
		await (open_under_main if under_main else open_forest).call()
		await play_two_rooms()
		await ends(WSRF.end_game(title()))
		for _from_the_title_and_from_the_level in 2:
			await ends(WSRF.continue_game())
			assert_eq([coins(), named("Shrine").get_parent().at_enter], [[101, 102], {seed = 1}])
		await ends(WSRF.start_game("", DUNGEON))
		assert_eq(coins(), [0, 1, 2])


func test_a_real_file_with_parameters_still_loads():
	await open_under_main()
	var text := FileAccess.get_file_as_string("res://saves/format_1_additions/generated.json")
	write_file("user://wsrf/quick.json", text)
	assert_eq(await continue_twice(), [[101, 102], [200, 201, 202]])


func continue_twice():
	var found := []
	for in_place in [false, true]:
		ProjectSettings.set_setting("wsrf/save/resume_in_place", in_place)
		await open_scene(title())
		await ends(WSRF.quick_load())
		found.append(coins())
	return found


func test_a_redirect_of_the_level_takes_its_generated_worlds_along():
	await open_under_main()
	await play_two_rooms()
	dungeon([world("keep")])
	ProjectSettings.set_setting("wsrf/worlds/redirects", {dungeon = "keep"})
	await ends(WSRF.quick_load())
	assert_eq([coins(), WSRF.get_current_world_id().get_slice("#", 0)], [[101, 102], "keep"])


func test_the_same_parameters_in_any_order_are_the_same_world():
	dungeon()
	await open_forest()
	var rooms: Array[int] = [3, 1]
	var given := {"seed": 1 << 60, "rooms": rooms, "size": {"w": 0.1, "at": Vector2i(1, 2)}}
	await ends(WSRF.go_to_generated(DUNGEON, given))
	var before := scene()
	assert_eq([scene().at_enter, scene().at_enter.rooms.is_typed()], [given, true])
	WSRF.get_world_parameters().rooms.clear()
	var other := {size = {at = Vector2i(1, 2), w = 0.1}, rooms = [3, 1], seed = 1 << 60}
	await ends(WSRF.go_to_generated(DUNGEON, other, "stairs"))
	await ends(WSRF.go_to("", "stairs"))
	assert_eq(scene(), before)
	var data = JSON.parse_string(JSON.stringify(WSRF.build_save_data()))
	await open_scene(title())
	await ends(WSRF.apply_save_data(data))
	assert_eq(scene().at_enter, given)


func test_parameters_must_be_plain_data():
	dungeon()
	await open_forest()
	var loop := []
	loop.append(loop)
	expect_error("go_to ended with invalid_parameters", 4)
	for bad in [self, func(): pass, {Resource.new(): 1}, loop]:
		var ticket := WSRF.go_to_generated(DUNGEON, {rooms = [1, bad]})
		refused(ticket, "invalid_parameters")
		assert_has(ticket.result.message, "parameters[rooms][1]")
	loop.clear()


func test_a_level_that_the_game_reloads_keeps_its_parameters_and_another_has_none():
	dungeon()
	await open_forest()
	var id := await enter(1)
	await open_scene(DUNGEON)
	assert_eq([scene().at_enter, WSRF.get_current_world_id()], [{seed = 1}, id])
	await open_scene(write_scene("res://made/other.tscn", instance(DUNGEON)))
	assert_eq(scene().at_enter, {})


func test_a_level_may_build_itself_over_many_frames():
	dungeon()
	await open_forest()
	await ends(WSRF.go_to_generated(DUNGEON, {slow = true}, "stairs"))
	assert_stands(named("Player"), -5)


func test_a_finished_run_leaves_nothing_in_the_save():
	dungeon()
	await open_forest()
	named("Boss").free()
	var camp := await light("Camp")
	var run := await play_two_rooms()
	named("Player").coins = 3
	WSRF.forget_world(run[0])
	assert_eq([WSRF.get_checkpoint(), WSRF.get_sites().map(func(it): return it.id)], ["", [camp]])
	WSRF.forget_world(run[1])
	await ends(WSRF.go_to(FOREST))
	assert_false("#" in JSON.stringify(WSRF.build_save_data()))
	assert_eq([named("Boss"), named("Player").coins], [null, 3])
	refused(WSRF.forget_world(run[0]), "already_in_state")
	refused(WSRF.forget_world(""), "not_allowed")
	await enter(1)
	assert_eq(coins(), [100, 101, 102])


func test_restarting_a_level():
	await explore({}, [])
	var restarts := [
		func(): await frames(),
		func(): await ends(WSRF.go_to(FOREST)),
		func(): await open_scene(FOREST),
	]
	for restart in restarts:
		await light("Camp")
		named("Boss").free()
		named("Wolf").health = 1
		named("Player").coins = 3
		var ticket := WSRF.forget_world(FOREST)
		await restart.call()
		await ends(ticket)
		assert_eq([named("Boss") != null, named("Wolf").health], [true, 10])
		assert_eq([WSRF.get_site_state(id_of("Camp")), WSRF.get_sites().size()], [0, 1])
		assert_eq(named("Player").coins, 3)

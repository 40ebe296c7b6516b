extends "res://world/base.gd"
## Coins are painted in the cells 0 to 2 of one row, and slimes in 10 to 12.

const COIN := 1
const SLIME := 2
const CELLS := {0: COIN, 1: COIN, 2: COIN, 10: SLIME, 11: SLIME, 12: SLIME}
const ALL := [0, 1, 2, 10, 11, 12]
const PLAYED := [0, 2, 10, 12]
const RESTED := [0, 2, 10, 11, 12]
const THING := """
	signal hurt
	var health := 3
	func _ready():
		add_to_group("things")
"""

var tile_set := TileSet.new()


func before_each():
	tile_set.add_source(TileSetScenesCollectionSource.new(), 0)
	offer(COIN, actor("Coin", PICKUP, {script = THING}))
	offer(SLIME, actor("Slime", ENEMY, {script = THING}))


func offer(id: int, root: Node) -> void:
	var source: TileSetScenesCollectionSource = tile_set.get_source(0)
	if source.has_scene_tile_id(id):
		source.remove_scene_tile(id)
	source.create_scene_tile(load(scene(root)), id)


func paint(target: TileMapLayer, column: int, tile: int) -> void:
	target.set_cell(Vector2i(column, 0), 0, Vector2i.ZERO, tile)


func layer(cells := CELLS, children := []) -> TileMapLayer:
	var made := make("TileMapLayer", "Tiles", {tile_set = tile_set}, children)
	for column in cells:
		paint(made, column, cells[column])
	return made


func column_of(thing: Node2D) -> int:
	return floori(thing.global_position.x / 16)


func columns() -> Array:
	var found := get_tree().get_nodes_in_group("things").map(column_of)
	found.sort()
	return found


func at(column: int) -> Node:
	var things := get_tree().get_nodes_in_group("things")
	return things.filter(func(thing): return column_of(thing) == column).front()


func take(taken := [1, 11]) -> void:
	for column in taken:
		at(column).queue_free()
	await frames(2)


func switch_off_and_on(left := []) -> void:
	here("Tiles").enabled = false
	await frames(2)
	assert_eq(columns(), left)
	here("Tiles").enabled = true
	await frames(2)


func assert_is_remembered() -> void:
	await frames(2)
	assert_eq(columns(), PLAYED)
	await leave_and_return()
	assert_eq(columns(), PLAYED)
	await rest()
	assert_eq(columns(), RESTED)


func test_tiles_live_through_leaving_and_reloading():
	await play([layer()])
	await take()
	get_tree().reload_current_scene()
	await frames(3)
	await assert_is_remembered()


func test_tiles_live_through_each_way_to_free_their_level():
	var path := level([layer()])
	for free in [WSRF.unload, func(node): node.queue_free(), func(node): node.free()]:
		await WSRF.new_game().wait()
		await open_scene(path)
		at(1).queue_free()
		at(11).queue_free()
		free.call(here())
		await frames(2)
		await open_scene(path)
		await assert_is_remembered()


func test_tiles_live_through_detaching():
	for wait in [0, 2]:
		await play([layer()])
		await take()
		at(2).health = 1
		var room := here()
		get_tree().root.remove_child(room)
		if wait:
			await frames(wait)
		get_tree().root.add_child(room)
		get_tree().current_scene = room
		await frames(2)
		assert_eq(at(2).health, 1)
		await assert_is_remembered()


func test_a_kill_counts_in_the_frame_in_which_its_layer_is_switched_off():
	await play([layer()])
	at(1).queue_free()
	at(11).queue_free()
	await switch_off_and_on()
	await assert_is_remembered()


func test_a_layer_that_is_off_gets_its_reset_and_its_save():
	await play([layer()])
	await take()
	here("Tiles").enabled = false
	await frames(2)
	await rest()
	await save()
	assert_eq(columns(), [])
	await load_save()
	here("Tiles").enabled = true
	await frames(2)
	assert_eq(columns(), RESTED)


func test_a_layer_that_starts_switched_off_remembers_its_tiles():
	var dark := layer()
	dark.enabled = false
	await play([dark])
	await switch_off_and_on()
	await take()
	await leave_and_return()
	await switch_off_and_on()
	assert_eq(columns(), PLAYED)


func test_tiles_live_through_a_changed_tile_set_and_rewritten_cells():
	await play([layer()])
	await take()
	here("Tiles").tile_set.emit_changed()
	await frames(2)
	assert_eq(columns(), PLAYED)
	here("Tiles").clear()
	await frames(2)
	for column in CELLS:
		paint(here("Tiles"), column, CELLS[column])
	await assert_is_remembered()


func test_a_revived_tile_is_its_layers_own():
	await play([layer()])
	var heard := []
	at(11).hurt.connect(func(): heard.append("hurt"))
	await take([10, 11, 12])
	assert_eq(counts(await rest()), [0, 3, 0, 3])
	assert_eq(here("Tiles").get_children().map(column_of), ALL)
	at(11).hurt.emit()
	assert_eq(heard, ["hurt"])
	await switch_off_and_on()
	assert_eq(columns(), ALL)


func test_no_tile_is_freed_in_the_place_of_a_dead_one_whose_name_it_got():
	await play([layer()])
	var second: String = at(11).get_node("State").get_scoped_id()
	await take([10, 11])
	await WSRF.reset_actor(second).wait()
	await rest()
	await frames(2)
	assert_eq(columns(), ALL)


func test_a_reset_of_the_layer_brings_back_each_tile_once():
	await play([layer(CELLS, [state(PROP)])])
	await take()
	at(12).health = 1
	for column in [0, 1, 10]:
		here("Tiles").erase_cell(Vector2i(column, 0))
	await frames(2)
	assert_eq(columns(), [2, 12])
	await save()
	await rest()
	assert_eq(columns(), RESTED)
	assert_eq(at(12).health, 3)
	await load_save()
	await frames(2)
	assert_eq(columns(), [2, 12])
	await leave_and_return()
	await frames(2)
	assert_eq(columns(), [2, 12])
	await rest()
	assert_eq(columns(), RESTED)


func test_tiles_return_with_their_freed_layer():
	await play([layer(CELLS, [state(PROP)])])
	await take()
	await kill("Tiles")
	await rest()
	assert_eq(columns(), RESTED)


func test_a_load_brings_back_a_tile_that_was_taken_since():
	await play([layer()])
	await take()
	await save()
	await take([0, 10])
	await load_save()
	await assert_is_remembered()


func test_a_patch_moves_no_record():
	var path := level([layer()])
	await open_scene(path)
	await take()
	await leave()
	var patched := layer({5: COIN, 1: COIN, 2: COIN, 12: SLIME, 11: SLIME})
	write_scene(path, make("Node2D", "Level", {}, [patched]))
	await open_scene(path)
	assert_eq(columns(), [2, 5, 12])


## An older save knows the first tile of a scene by its name, and the others by their order.
func saved_by_order(first_names := {0: "Coin", 10: "Slime"}) -> Dictionary:
	var text := JSON.stringify(WSRF.build_save_data())
	for column in ALL:
		text = text.replace(
			":@%d,0/" % column, ":%s/" % first_names.get(column, "@%d" % (column % 10))
		)
	assert_false(",0/" in text)
	return JSON.parse_string(text)


func test_a_save_that_knows_tiles_by_order_applies():
	var path := level([layer()])
	await open_scene(path)
	await take([0, 2, 11])
	var old := saved_by_order()
	await WSRF.new_game().wait()
	await WSRF.apply_save_data(old).wait()
	assert_eq(columns(), [1, 10, 12])
	assert_eq(await in_new_process("_enter_with", [old, path]), [1, 10, 12])


func _enter_with(data: Dictionary, path: String) -> Array:
	await WSRF.apply_save_data(data).wait()
	await open_scene(path)
	assert_false("@2/" in JSON.stringify(WSRF.build_save_data()))
	return columns()


func test_a_checkpoint_that_a_save_knows_by_order_is_found():
	offer(COIN, actor("Coin", SHORTCUT, {script = THING}, [make("RestSite", "RestSite")]))
	var hero := make("Node2D", "Hero")
	hero.add_to_group("player", true)
	await play([layer({0: COIN, 1: COIN, 2: COIN}), hero])
	assert_true((await WSRF.rest(at(2)).wait()).ok)
	var old := saved_by_order()
	assert_eq(await _respawn_with(old), 2)
	assert_eq(await in_new_process("_respawn_with", [old]), 2)


func _respawn_with(data: Dictionary) -> int:
	assert_true((await WSRF.apply_save_data(data).wait()).ok)
	var result = await WSRF.respawn().wait()
	assert_true(result.ok, result.message)
	assert_eq(at(2).get_node("RestSite").get_site_id(), WSRF.get_checkpoint())
	return column_of(here("Hero"))


func test_the_older_tile_map_and_its_layers():
	var map := make("TileMap", "Tiles", {tile_set = tile_set}, [state(PROP)])
	map.add_layer(1)
	for column in CELLS:
		map.set_cell(column % 2, Vector2i(column, 0), 0, Vector2i.ZERO, CELLS[column])
	# `write_scene` would also save the map's internal layers.
	var root := make("Node2D", "Level", {}, [map])
	map.owner = root
	map.get_node("State").owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, "res://made/tile_map.tscn")
	await open_scene("res://made/tile_map.tscn")
	await take()
	here("Tiles").set_layer_enabled(0, false)
	await frames(2)
	here("Tiles").set_layer_enabled(0, true)
	await assert_is_remembered()
	await take([10])
	at(12).health = 1
	here("Tiles").erase_cell(0, Vector2i(0, 0))
	await frames(2)
	await rest()
	assert_eq(columns(), RESTED)
	assert_eq(at(12).health, 3)


func test_a_tile_whose_scene_is_offset_is_known_by_its_own_cell():
	offer(COIN, actor("Coin", PICKUP, {script = THING, position = Vector2(16, -40)}))
	await play([layer()])
	assert_has(at(2).get_node("State").get_scoped_id(), ":@1,0/")
	await take([2])
	await leave_and_return()
	assert_eq(columns(), [1, 3, 10, 11, 12])


func test_actors_inside_a_tile_that_is_no_actor():
	offer(COIN, make("Node2D", "Shelf", {}, [actor("Coin", PICKUP, {script = THING})]))
	offer(SLIME, make("Node2D", "Den", {}, [actor("Slime", ENEMY, {script = THING})]))
	await play([layer()])
	await take()
	await switch_off_and_on()
	await assert_is_remembered()


func test_loot_under_the_layer_is_no_tile():
	await play([layer()])
	var loot: Node2D = load(at(0).scene_file_path).instantiate()
	loot.position = at(1).position + Vector2(2, 0)
	await take([1])
	here("Tiles").add_child(loot)
	await frames(2)
	await leave_and_return()
	assert_eq(columns(), ALL)


func test_a_resettable_tile_that_is_painted_in_play_is_new_each_time():
	await play([layer({})])
	await frames(2)
	for time in 2:
		paint(here("Tiles"), 4, SLIME)
		await frames(2)
		assert_eq(columns(), [4])
		await take([4])
		here("Tiles").erase_cell(Vector2i(4, 0))


func test_a_one_shot_that_is_painted_late_is_taken_once():
	await play([layer({})])
	for expected in [[4, 5], [5]]:
		await frames(2)
		paint(here("Tiles"), 4, COIN)
		paint(here("Tiles"), 5, COIN)
		await frames(2)
		assert_eq(columns(), expected)
		await take(expected.slice(0, -1))
		await leave_and_return()


func test_an_erased_cell_takes_only_a_one_shot_that_was_consumed():
	await play([layer()])
	await frames(2)
	at(1).get_node("State").mark_consumed()
	here("Tiles").erase_cell(Vector2i(1, 0))
	here("Tiles").erase_cell(Vector2i(2, 0))
	await frames(2)
	expect_warning("The cell (2, 0) of /root/Level/Tiles was erased")
	await leave_and_return()
	assert_eq(columns(), RESTED)


func test_a_tile_that_is_replaced_by_each_reset_exists_once():
	var setup := {recreate = StateComponent.RECREATE_ALWAYS}
	offer(SLIME, actor("Slime", ENEMY, {script = THING}, [], setup))
	await play([layer()])
	await take()
	for time in 2:
		at(10).health = 1
		assert_eq((await rest()).recreated, 3)
		assert_eq([columns(), at(10).health], [RESTED, 3])
	await switch_off_and_on()
	assert_eq(columns(), RESTED)


func test_a_tile_that_was_carried_off_exists_once():
	await play([layer(), make("Node2D", "Cart")])
	await take()
	var coin := at(2)
	coin.reparent(here("Cart"))
	await switch_off_and_on([2])
	assert_eq(at(2), coin)
	await assert_is_remembered()
	assert_eq(at(2).get_parent(), here("Cart"))
	await rest("*", true)
	assert_eq(at(2).get_parent(), here("Tiles"))
	here("Tiles").tile_set.emit_changed()
	await frames(2)
	assert_eq(columns(), ALL)


func test_a_turned_tile_is_known_by_its_own_cell():
	offer(COIN, actor("Coin", PICKUP, {script = THING, position = Vector2(32, 0)}))
	await play([layer({4: COIN | TileSetAtlasSource.TRANSFORM_FLIP_H, 6: COIN})])
	var ids := get_tree().get_nodes_in_group("things").map(
		func(thing): return thing.get_node("State").get_scoped_id().get_slice(":@", 1).left(3)
	)
	assert_eq(ids, ["4,0", "6,0"])

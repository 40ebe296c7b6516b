extends "res://world/base.gd"
## The cells of tile maps and grid maps are recorded and reset one by one.

const TYPES := ["TileMapLayer", "TileMap", "GridMap"]
const WHOLE := {TileMapLayer = "tile_map_data", TileMap = "layer_1/tile_data", GridMap = "data"}


func test_a_record_holds_only_the_changed_cells():
	await play(TYPES.map(func(type): return map(type, SHORTCUT, 2000)))
	assert_eq(records(), [])
	for type in TYPES:
		dig(here(type))
	var expected := [
		{"@cells": "PackedInt32Array:2,0,-1,-1,-1,-1,4,0,0,2,0,0,-7,0,0,3,0,0"},
		{"@cells/1": "PackedInt32Array:2,0,-1,-1,-1,-1,4,0,0,2,0,0,-7,0,0,3,0,0"},
		{"@cells": "PackedInt32Array:4,0,0,2,10,-7,0,0,3,10,2,0,0,-1,0"},
	]
	var found := records().map(func(record): return record.changes["."])
	assert_eq(found.size(), 3)
	for changes in expected:
		assert_true(changes in found, "%s is not in %s" % [changes, found])


func test_a_patch_reaches_the_cells_that_play_left_alone():
	var maps := TYPES.map(func(type): return map(type, SHORTCUT))
	var path := level(maps)
	await open_scene(path)
	for type in TYPES:
		dig(here(type))
	await save()
	await leave()
	var patched: Node = load(path).instantiate()
	for type in TYPES:
		paint(patched.get_node(type), 0, -1)
		paint(patched.get_node(type), 2, 5)
		paint(patched.get_node(type), 9, 6)
	write_scene(path, patched)
	await load_save()
	await open_scene(path)
	for type in TYPES:
		assert_eq(row(here(type), [-7, 0, 1, 2, 4, 9]), [3, -1, 1, -1, 2, 6], type)
	assert_eq(here("GridMap").get_cell_item_orientation(Vector3i(4, 0, 0)), 10)


func test_a_reset_leaves_no_record():
	await play(TYPES.map(func(type): return map(type, PROP)))
	for _again in 2:
		for type in TYPES:
			dig(here(type))
		await frames(1)
		await leave_and_return()
		await rest()
		for type in TYPES:
			assert_eq(row(here(type), [-7, 1, 2, 4]), [-1, 1, 1, 1], type)
		assert_eq(records(), [])


func test_a_layer_that_starts_empty():
	await play(TYPES.map(func(type): return map(type, PROP, 0)))
	for type in TYPES:
		paint(here(type), 3, 2)
	await leave_and_return()
	assert_eq(TYPES.map(func(type): return row(here(type), [3])), [[2], [2], [2]])
	await rest()
	assert_eq(TYPES.map(func(type): return row(here(type), [3])), [[-1], [-1], [-1]])


func test_a_reset_leaves_the_scenes_of_other_cells_alone():
	var source := TileSetScenesCollectionSource.new()
	var torch := source.create_scene_tile(load(scene(make("Node2D", "Torch"))))
	var layer := make("TileMapLayer", "Tiles", {tile_set = TileSet.new()}, [state(PROP)])
	layer.tile_set.add_source(source, 0)
	for x in 3:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO, torch)
	await play([layer])
	await frames(1)
	here("Tiles").erase_cell(Vector2i(1, 0))
	await frames(2)
	var others := here("Tiles").get_children()
	await rest()
	await frames(2)
	assert_eq(here("Tiles").get_child_count(), 4)
	assert_eq(here("Tiles").get_children().slice(0, 3), others)


func test_an_old_save_with_all_cells_applies():
	await play(TYPES.map(func(type): return map(type, SHORTCUT)))
	var data := {}
	var whole := {}
	for type in TYPES:
		dig(here(type))
		whole[here(type + "/State").stable_id] = [
			WHOLE[type], as_saved(here(type).get(WHOLE[type]))
		]
	data = WSRF.build_save_data()
	for world in data.worlds:
		for key in world.get("records", {}):
			world.records[key].changes = {".": {whole[key][0]: whole[key][1]}}
	await WSRF.new_game().wait()
	assert_eq(row(here("GridMap"), [-7, 2]), [-1, 1])
	assert_eq((await WSRF.apply_save_data(data).wait()).status, WSRFResult.STATUS_SUCCEEDED)
	for type in TYPES:
		assert_eq(row(here(type), [-7, 1, 2, 4]), [3, 1, -1, 2], type)


func test_a_rolled_map_is_recorded_whole():
	var cave := """
		func _ready():
			for x in 60:
				if randf() < 0.5:
					set_cell(Vector2i(x, 0), 0, Vector2i.ONE)
	"""
	await play([make("TileMapLayer", "Cave", {script = cave}, [state(PROP)])])
	paint(here("Cave"), 70, 2)
	var left := row(here("Cave"), range(80))
	await leave_and_return()
	assert_eq(row(here("Cave"), range(80)), left)


func map(type: String, preset: int, length := 6) -> Node:
	var made := make(type, type, {}, [state(preset)])
	if type == "TileMap":
		made.add_layer(-1)
	for x in length:
		paint(made, x, 1)
	return made


## Erases one cell, replaces one and adds one.
func dig(ground: Node) -> void:
	paint(ground, 2, -1)
	paint(ground, 4, 2)
	paint(ground, -7, 3)


func paint(ground: Node, x: int, tile: int) -> void:
	if ground is GridMap:
		ground.set_cell_item(Vector3i(x, 0, 0), tile, 10)
	else:
		var layer := [1] if ground is TileMap else []
		ground.callv("set_cell", layer + [Vector2i(x, 0), mini(tile, 0), Vector2i(tile, 0)])


func row(ground: Node, columns: Array) -> Array:
	if ground is GridMap:
		return columns.map(func(x): return ground.get_cell_item(Vector3i(x, 0, 0)))
	var layer := [1] if ground is TileMap else []
	return columns.map(
		func(x): return ground.callv("get_cell_atlas_coords", layer + [Vector2i(x, 0)]).x
	)


func as_saved(cells: Variant) -> Variant:
	if cells is Dictionary:
		return {"Dictionary": ["String:cells", as_saved(cells.cells)]}
	if cells is PackedByteArray:
		return "PackedByteArray:" + Marshalls.raw_to_base64(cells)
	return "PackedInt32Array:" + ",".join(Array(cells))


func records() -> Array:
	var found := []
	for world in WSRF.build_save_data().worlds:
		found += world.get("records", {}).values()
	return found


## A `TileMap`'s layers are internal children, which must not get an owner.
func write_scene(path: String, root: Node) -> String:
	for ground in root.get_children():
		for node in [ground] + ground.get_children():
			node.owner = root
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	ResourceSaver.save(packed, path)
	packed.take_over_path(path)
	return path

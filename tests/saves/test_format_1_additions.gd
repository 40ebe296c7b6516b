extends "saves_test.gd"
## `format_1_additions/save.json` is a real file with the keys and labels that format 1 has gained
## since its first release. It must always load in the levels that `before_each` writes.

const FOLDER := "res://saves/format_1_additions/"
const YARD := "res://yard.tscn"
const HALL := "res://hall.tscn"
const PICKUP := StateComponent.PRESET_UNIQUE_PICKUP
const KEPT := StateComponent.PRESET_PERMANENT_SHORTCUT


func before_each():
	write_scene("res://cup.tscn", make_actor("Cup", PICKUP))
	var bag := make_actor("Bag", PICKUP)
	bag.add_child(make_actor("Lock", KEPT))
	write_scene("res://bag.tscn", bag)
	write_level([make_actor("Crate", KEPT)], YARD)
	var chest := make_actor("Chest", KEPT)
	chest.set_script(load(FOLDER + "chest.gd"))
	var shelf: Node2D = load(FOLDER + "shelf.gd").new()
	shelf.name = "Shelf"
	var boss := make_actor("Boss", StateComponent.PRESET_BOSS)
	boss.get_node("State").consumed_tag = "Boss.Hall"
	write_level([chest, shelf, boss, make_ground()], HALL)


func make_ground() -> TileMapLayer:
	var cups := TileSetScenesCollectionSource.new()
	cups.create_scene_tile(load("res://cup.tscn"), 1)
	var ground := TileMapLayer.new()
	ground.name = "Ground"
	ground.tile_set = TileSet.new()
	ground.tile_set.add_source(cups, 0)
	for column in 3:
		ground.set_cell(Vector2i(column, 0), 0, Vector2i.ZERO, 1)
	var state := StateComponent.new()
	state.behavior_preset = KEPT
	state.stable_id = "ground"
	ground.add_child(state)
	return ground


func test_the_file_still_loads():
	write_file(FILE, saved_text(FOLDER + "save.json"))
	await load_and_check()


func test_the_same_game_saved_today_loads_the_same():
	await play()
	# This copy stays under target/engine, for whoever needs a real file of today's format.
	write_file("res://today.json", saved_text())
	for added in ["whereabouts", "moved", "laid_out", "tag", "@cells", "@script_entries"]:
		assert_has(saved_text(), '"%s"' % added)
	await in_new_process("load_and_check")


func places(parent: Node) -> Array:
	var cups := parent.get_children().filter(func(child): return child is Node2D)
	var found := cups.map(func(cup): return int(cup.position.x))
	found.sort()
	return found


func play():
	await open_scene(YARD)
	var crate := node("Crate")
	crate.reparent(get_tree().root)
	await open_scene(HALL)
	await frames(5)
	crate.reparent(node("."))
	crate.position = Vector2(3, 4)
	add(load("res://bag.tscn").instantiate())
	await frames(2)
	node("Bag/Lock").health = 7
	node("Shelf").get_child(0).queue_free()
	node("Boss").queue_free()
	node("Ground").erase_cell(Vector2i(0, 0))
	for cup in node("Ground").get_children():
		if cup is Node2D and cup.position.x == 24:
			cup.queue_free()
	node("Chest").is_open = true
	node("Crate").value = [node("Chest").item, node("Chest").gold]
	await frames(2)
	await ends(WSRF.quick_save())


func load_and_check():
	await open_scene(YARD)
	await ends(WSRF.quick_load())
	assert_eq([node("Crate"), WSRF.has_tag("Boss.Hall")], [null, true])
	await open_scene(HALL)
	await frames(5)
	assert_eq([node("Crate").position, node("Bag/Lock").health], [Vector2(3, 4), 7])
	assert_eq([node("Chest").item, node("Chest").gold], node("Crate").value)
	assert_eq([places(node("Shelf")), places(node("Ground")), node("Boss")], [[1], [40], null])

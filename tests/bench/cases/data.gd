extends "../case.gd"
## Data that links to itself, that many actors point at, or that has many objects.

const HOLDER := preload("../actors/holder.gd")


class Tile:
	var wet := false


func run() -> void:
	await start(EMPTY)
	if OS.has_environment("WSRF_BOARD"):
		await _print_memory_of_board(int(OS.get_environment("WSRF_BOARD")))
		return
	# Memory comes first, since the allocator keeps what a larger case has freed.
	if OS.has_feature("linux"):
		await _compare_memory()
	var small := await _with_cells(25, 40)
	var large := await _with_cells(100, 100)
	for label: String in small:
		compare("%s, 10000 / 1000" % label, large[label], small[label], 12)


func _compare_memory() -> void:
	var rows := func():
		return range(2000).map(func(id): return {id = id, price = 3, tags = ["a", "b"]})
	var tables := [rows.call(), rows.call()]
	var one := await _growth([tables[0]] + range(199))
	var many := await _growth(range(200).map(func(_index): return tables[1]))
	compare("memory of 200 actors with one table, against one", many, one, 2, "KiB")
	# Each board gets a process of its own, or it would fit into memory that was freed before.
	var small := figure_of_new_process("data", "WSRF_BOARD", "10")
	var large := figure_of_new_process("data", "WSRF_BOARD", "100")
	compare("memory of a board in an actor, 10000 / 1000", large, small, 12, "KiB")
	await clear()


func _print_memory_of_board(width: int) -> void:
	var board := _board(width, 100)
	await _growth([null])
	# This fills the megabyte or so that the engine's start has left free.
	var ballast := []
	for index in 100_000:
		ballast.append([index])
	print("figure ", await _growth([board]))
	await clear()
	_unlink(board)


## The memory that it takes to add an actor for each of these values.
func _growth(values: Array) -> float:
	var before := resident_kibibytes()
	values.map(_place)
	await frames(3)
	return maxf(resident_kibibytes() - before, 4)


func _with_cells(width: int, height: int) -> Dictionary:
	var times := {}
	var board := _board(width, height)
	var reset_all := func(): await finish(WSRF.reset_region("*"))
	var soak := func(): board[-1].wet = true
	times["a board in an actor enters"] = await measure(clear, _place.bind(board))
	times["its reset"] = await measure(soak, reset_all)
	require(not board[-1].wet, "the board is reset")
	times["its save"] = await measure(soak, save)
	times["its load"] = await measure(reset_all, func(): await finish(WSRF.quick_load()))
	require(board[-1].wet, "the board is loaded")
	await clear()
	_unlink(board)

	var map := HOLDER.new()
	map.data = _board(width, height)
	get_tree().root.add_child(map)
	map.data[-1].who = _place(null)
	await frames(2)
	times["a re-creation beside a board"] = await measure(
		func(): map.data[-1].who.free(), reset_all
	)
	require(is_instance_valid(map.data[-1].who), "the board points at the new actor")
	_unlink(map.data)
	map.free()

	await clear()
	var tiles := range(width * height).map(func(_index): return Tile.new())
	_place(tiles)
	await frames(2)
	for tile: Tile in tiles:
		tile.wet = true
	await save()
	times["a load of changed objects"] = await measure(
		reset_all, func(): await finish(WSRF.quick_load())
	)
	require(tiles[-1].wet, "the objects are loaded")
	return times


func _place(data) -> Node:
	var actor := HOLDER.new()
	actor.data = data
	var state := StateComponent.new()
	state.behavior_preset = StateComponent.PRESET_BREAKABLE_PROP
	actor.add_child(state)
	WSRF.assign_id(actor, "holder%d" % get_tree().current_scene.get_child_count())
	get_tree().current_scene.add_child(actor)
	return actor


## Each cell is a dictionary that links to its neighbours.
func _board(width: int, height: int) -> Array:
	var cells := []
	for index in width * height:
		cells.append({near = [], wet = false})
		for other in [index - 1 if index % width else -1, index - width]:
			if other >= 0:
				cells[index].near.append(cells[other])
				cells[other].near.append(cells[index])
	return cells


func _unlink(board: Array) -> void:
	for cell: Dictionary in board:
		cell.clear()

extends "base.gd"
## Data of any shape and depth is reset, saved and searched in full. The benchmark has the times.

const SIDE := 30
const LENGTH := 2000
const SHAPES := """
	class Link:
		var next
		var who
		var number := 0
	var cells := []
	var chain: Link
	var nested := {number = 0}
	var cursor
	func _ready():
		for index in %d * %d:
			cells.append({near = [], wet = false})
			for other in ([index - 1] if index %% %d else []) + ([index - %d] if index >= %d else []):
				cells[index].near.append(cells[other])
				cells[other].near.append(cells[index])
		cursor = cells[1]
		for _index in length():
			var link := Link.new()
			link.next = chain
			chain = link
			nested = {next = nested, number = 0}
	func length():
		return %d
	func last(start):
		while start.get("next") != null:
			start = start.next
		return start
	func play():
		cells[-1].wet = true
		cursor = cells[2]
		last(chain).number = 7
		last(nested).number = 7
	func describe():
		return [
			cells[-1].wet,
			is_same(cells[-2].near[-1], cells[-1]),
			is_same(cursor, cells[2]),
			last(chain).number,
			last(nested).number,
		]
	func _notification(what):
		if what == NOTIFICATION_PREDELETE:
			for cell in cells:
				cell.clear()
			while chain:
				chain = chain.next
			while nested.has("next"):
				nested = nested.next
"""


func test_a_board_and_long_chains_are_reset_and_saved():
	var source := SHAPES % [SIDE, SIDE, SIDE, SIDE, SIDE, LENGTH]
	var path := level([actor("Board", PROP, {script = source})])
	await open_scene(path)
	var fresh := [false, true, false, 0, 0]
	var played := [true, true, true, 7, 7]
	here("Board").play()
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	assert_eq(here("Board").describe(), fresh)
	here("Board").play()
	await save()
	await kill("Board")
	await rest()
	assert_eq(here("Board").describe(), fresh)
	await load_save()
	assert_eq(here("Board").describe(), played)
	assert_eq(await after_restart(path, ["get_node('Board').describe()"]), [played])


func test_a_stale_reference_is_found_at_any_depth():
	var source := SHAPES % [SIDE, SIDE, SIDE, SIDE, SIDE, LENGTH]
	await play([make("Node", "Map", {script = source}), actor("Foe", ENEMY)])
	var map := here("Map")
	for cell in map.cells:
		cell.who = here("Foe")
	map.last(map.nested).who = [here("Foe")]
	map.last(map.chain).who = here("Foe")
	await kill("Foe")
	await rest()
	assert_true(map.cells.all(func(cell): return is_same(cell.who, here("Foe"))))
	assert_eq([map.last(map.nested).who[0], map.last(map.chain).who], [here("Foe"), here("Foe")])


func test_many_changed_objects_are_loaded():
	var source := """
		class Tile:
			var wet := 0
			var farm: Array
		var tiles := []
		var plots := range(50)
		func _ready():
			for index in 2000:
				tiles.append(Tile.new())
				tiles[-1].farm = plots
	"""
	await play([actor("Farm", SHORTCUT, {script = source})])
	for index in 2000:
		here("Farm").tiles[index].wet = index
	here("Farm").plots.pop_back()
	await leave_and_return()
	var farm := here("Farm")
	assert_eq(farm.tiles.map(func(tile): return tile.wet), range(2000))
	assert_true(farm.tiles.all(func(tile): return is_same(tile.farm, farm.plots)))
	assert_eq(farm.plots.size(), 49)

extends "base.gd"
## What play changes in a script resource is saved, if a remembered variable holds the resource.

const WARE := """
	@export var price := 5
	@export var left := 3
	@export var extra: Resource
	var buyers := []
"""

var ware: GDScript
var file: String


func before_each():
	ware = script(WARE, "Resource")
	file = "res://made/" + unique(".tres")
	var key: Resource = ware.new()
	key.extra = ware.new()
	ResourceSaver.save(key, file)


func shop(preset: int) -> String:
	var source := """
		@export var wares: Array
		func buy():
			for each in wares + [wares[0].extra]:
				each.left -= 1
			wares[0].buyers.append("Ann")
		func stock():
			return [wares[0].left, wares[1].left, wares[0].extra.left, wares[0].buyers.size()]
	"""
	return level([actor("Shop", preset, {script = source, wares = [load(file), ware.new()]})])


func test_a_shops_wares_are_saved_and_put_back():
	var path := shop(SHORTCUT)
	await open_scene(path)
	here("Shop").buy()
	await rest()
	await leave_and_return()
	assert_eq(here("Shop").stock(), [2, 2, 2, 1])
	await save()
	here("Shop").buy()
	await load_save()
	assert_eq(here("Shop").stock(), [2, 2, 2, 1])
	# An export saves default values too, and `write_file` would load them over what was bought.
	var updated := FileAccess.get_file_as_string(file) + "price = 8\n"
	FileAccess.open(file, FileAccess.WRITE).store_string(updated)
	var asked := ["get_node('Shop').stock()", "get_node('Shop').wares[0].price"]
	await leave()
	assert_eq(await after_restart(path, asked), [[2, 2, 2, 1], 8])
	await WSRF.new_game().wait()
	await open_scene(path)
	assert_eq(here("Shop").stock(), [3, 3, 3, 0])


func test_a_resource_that_nothing_remembers_is_left_alone():
	await open_scene(shop(ENEMY))
	await save()
	here("Shop").buy()
	assert_false("@resources" in JSON.stringify(WSRF.build_save_data()))
	await load_save()
	assert_eq(here("Shop").stock(), [2, 2, 2, 1])


func test_a_resource_that_was_picked_up_in_play_is_saved_too():
	var setup := {persistent_properties = ["bag"]}
	var hero := actor("Player", StateComponent.PRESET_PLAYER, {script = "var bag := []"}, [], setup)
	var chest := make("Node", "Chest", {script = "@export var item: Resource", item = ware.new()})
	var path := level([hero, chest])
	await open_scene(path)
	var pick_up := func():
		here("Player").bag.assign([load(file), here("Chest").item])
		for item in here("Player").bag:
			item.left += 4
	var first := load(file)
	pick_up.call()
	await WSRF.new_game().wait()
	assert_eq([first.left, here("Chest").item.left], [3, 3])
	pick_up.call()
	var asked := ["get_node('Player').bag[0].left", "get_node('Player').bag[1].left"]
	assert_eq(await after_restart(path, asked), [7, 7])

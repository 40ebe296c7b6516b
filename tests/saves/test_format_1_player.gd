extends "saves_test.gd"
## `format_1_additions/player.json` is a real file with a dead player, its drop, a summary, and data
## that several variables share. It must always load in the level that `before_each` writes.

const FIXTURE := "res://saves/format_1_additions/player.json"
const Trader := preload("format_1_additions/trader.gd")


class Bridge:
	func _get_save_summary():
		return {"hero": "Ash"}


func before_each():
	var player := make_player()
	player.set_script(Trader)
	player.get_node("State").refilled_properties = ["health"]
	player.get_node("State").dropped_properties = ["souls"]
	player.get_node("State").death_seconds = 60.0
	var shop := make_actor("Shop", StateComponent.PRESET_PERMANENT_SHORTCUT)
	shop.set_script(Trader)
	shop.ware = load(SWORD)
	write_level([player, make_site("Fire"), shop])


func test_the_file_still_loads():
	write_file(FILE, saved_text(FIXTURE))
	await load_and_check()


func test_the_same_game_saved_today_loads_the_same():
	WSRF.bridge = Bridge.new()
	await open_scene(LEVEL)
	await ends(WSRF.new_game_plus())
	await ends(WSRF.activate_site(node("Fire/Site")))
	var rows := [1, 2]
	node("Shop").value = [rows, rows]
	node("Shop").ware.durability = 4
	node("Player").souls = 70
	node("Player").health = 0
	WSRF.report_death()
	await frames(2)
	await ends(WSRF.quick_save())
	# This copy stays under target/engine, for whoever needs a real file of today's format.
	write_file("res://today.json", saved_text())
	for added in ['"deaths"', '"cycle"', '"game"', '"death"', "@items", "@resources"]:
		assert_has(saved_text(), added)
	await in_new_process("load_and_check")


func load_and_check():
	var info := WSRF.list_saves()[0]
	assert_eq([info.deaths, info.cycle, info.summary], [1, 1, {"hero": "Ash"}])
	await ends(WSRF.continue_game())
	await frames(5)
	assert_eq([WSRF.deaths, WSRF.cycle], [1, 1])
	assert_eq([node("Player").health, node("Player").souls], [100, 0])
	var drops := get_tree().root.find_children("*", "WSRFDrop", true, false)
	assert_eq(drops.map(func(drop): return drop.amounts), [{"souls": 70}])
	assert_eq([node("Shop").value[0], node("Shop").ware.durability], [[1, 2], 4])
	assert_true(is_same(node("Shop").value[0], node("Shop").value[1]))

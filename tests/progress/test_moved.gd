extends "res://world/base.gd"
## A placed actor that is carried out of its room or level exists once, where it was put down.

const ROOM_SCRIPT := """
	var heard := 0
	@onready var crate := $Crate
	func _ready():
		crate.died.connect(_on_died)
	func _on_died():
		heard += 1
"""

var rooms := {}


func crate(preset: int) -> Node:
	var made := actor("Crate", preset, {}, [actor("Key", PICKUP), actor("Lock", SHORTCUT)])
	made.add_to_group("crate", true)
	return made


func crates() -> Array:
	var path_of := func(found): return str(here().get_path_to(found))
	return get_tree().get_nodes_in_group("crate").map(path_of)


func load_room(title: String) -> void:
	here().add_child(load(rooms[title]).instantiate())
	await frames(2)


func unload_room(title: String) -> void:
	here(title).queue_free()
	await frames(2)


func carry_east(preset: int) -> void:
	rooms.West = scene(make("Node2D", "West", {script = ROOM_SCRIPT}, [crate(preset)]))
	rooms.East = scene(make("Node2D", "East"))
	await play([actor("Player", StateComponent.PRESET_PLAYER)])
	await load_room("West")
	await load_room("East")
	here("West/Crate").reparent(here("East"))
	here("East/Crate").position.x = 9
	here("East/Crate/Lock").health = 1
	await kill("East/Crate/Key")


func assert_as_put_down() -> void:
	assert_eq(crates(), ["East/Crate"])
	var found := here("East/Crate")
	assert_eq([found.position.x, names(found)], [9.0, ["Lock", "State"]])
	assert_eq(found.get_node("Lock").health, 1)


func test_it_exists_once_whichever_rooms_are_loaded():
	await carry_east(SHORTCUT)
	await unload_room("West")
	await load_room("West")
	assert_as_put_down()
	await unload_room("East")
	assert_eq(crates(), [])
	await unload_room("West")
	await load_room("West")
	assert_eq(crates(), [], "its own room alone")
	await unload_room("West")
	await load_room("East")
	assert_as_put_down()
	await load_room("West")
	assert_as_put_down()


func test_its_own_room_still_knows_it_after_a_return():
	await carry_east(SHORTCUT)
	await unload_room("West")
	await load_room("West")
	assert_eq(here("West").crate, here("East/Crate"))
	here("East/Crate").died.emit()
	assert_eq(here("West").heard, 1)


func test_a_reset_returns_it_to_its_own_room_whichever_rooms_are_loaded():
	for unloaded in [[], ["West"], ["East"], ["West", "East"]]:
		await carry_east(PROP)
		for title in unloaded:
			await unload_room(title)
		await rest()
		assert_eq(crates(), [] if "West" in unloaded else ["West/Crate"], str(unloaded))
		unloaded.reverse()
		for title in unloaded:
			await load_room(title)
		assert_eq(crates(), ["West/Crate"], str(unloaded))
		assert_eq([here("West/Crate").position.x, here("West/Crate/Key")], [0.0, null])


func test_a_load_moves_it_to_where_the_save_has_it():
	await carry_east(SHORTCUT)
	await save()
	here("East/Crate").reparent(here("West"))
	await unload_room("East")
	await load_save()
	assert_eq(crates(), [])
	await load_room("East")
	assert_as_put_down()
	await unload_room("West")
	await WSRF.new_game().wait()
	assert_eq(crates(), [])
	await load_room("West")
	assert_eq(crates(), ["West/Crate"])


func test_the_player_holds_it_while_its_room_unloads():
	await carry_east(SHORTCUT)
	here("East/Crate").reparent(here("Player"))
	await unload_room("West")
	await load_room("West")
	assert_eq(crates(), ["Player/Crate"])


func test_it_stays_in_another_level_after_a_restart():
	var home := level([crate(SHORTCUT)])
	var other := level([make("Node2D", "Ledge")])
	await open_scene(home)
	var carried := here("Crate")
	carried.reparent(get_tree().root)
	await open_scene(other)
	carried.reparent(here("Ledge"))
	carried.position.x = 9
	await open_scene(home)
	assert_eq(crates(), [])
	await open_scene(other)
	assert_eq(crates(), ["Ledge/Crate"])
	assert_eq(await after_restart(other, ["get_node('Ledge/Crate').position.x"]), [9.0])
	assert_eq(await after_restart(home, ["get_child_count()"]), [0])


func test_loot_stays_in_the_level_to_which_it_was_carried():
	var first := level([])
	var second := level([])
	await open_scene(first)
	var loot: Node = load(scene(crate(PICKUP))).instantiate()
	here().add_child(loot)
	await frames(2)
	loot.get_node("Lock").health = 1
	loot.reparent(get_tree().root)
	await open_scene(second)
	loot.reparent(here())
	await open_scene(first)
	assert_eq(crates(), [])
	await open_scene(second)
	assert_eq([crates(), here("Crate/Lock").health], [["Crate"], 1])

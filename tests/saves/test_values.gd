extends "saves_test.gd"
## Values keep their exact type across a restart, in the file and in a game's own save.

const Samples := preload("samples.gd")


func before_each():
	await start_level()


## Saves, and has a new process load from its title screen and run `check`.
func after_restart(check: String) -> void:
	await ends(WSRF.quick_save())
	await in_new_process("continue_and", [check])


func continue_and(check: String) -> void:
	await ends(WSRF.quick_load())
	await call(check)


func test_typed_variables_are_equal_with_the_same_types_after_a_restart():
	node("A").health = 7
	node("A").counts.append_array([1, 2])
	node("A").names[Vector2i(3, 4)] = "here"
	node("A").friends.append_array([node("B"), node("Fire/Site"), node(".")])
	await after_restart("check_typed_variables")


func check_typed_variables():
	assert_eq(node("A").health, 7)
	assert_eq(node("A").counts, [1, 2])
	assert_eq(node("A").counts.get_typed_builtin(), TYPE_INT)
	assert_eq(node("A").names, {Vector2i(3, 4): "here"})
	assert_eq(node("A").friends, [node("B"), node("Fire/Site"), node(".")])
	assert_eq(node("A").friends.get_typed_class_name(), &"Node")


func test_the_samples_have_every_type_that_can_be_stored():
	var types := Samples.plain().map(func(value): return typeof(value))
	var absent := range(TYPE_MAX).filter(func(type): return type not in types)
	assert_eq(absent, [TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL])


func test_every_value_survives_a_restart_by_every_route():
	node("A").value = Samples.plain()
	node("A").other = Samples.nested(7, 300)
	make_objects()
	var data := WSRF.build_save_data()
	write_file("user://own.json", JSON.stringify(data))
	FileAccess.open("user://own.bin", FileAccess.WRITE).store_var(data)
	var config := ConfigFile.new()
	config.set_value("game", "world", data)
	config.save("user://own.cfg")
	var resource := Resource.new()
	resource.set_meta("world", data)
	ResourceSaver.save(resource, "user://own.tres")
	ResourceSaver.save(resource, "user://own.res")
	await after_restart("check_every_route")
	node("B").other.next = null


func check_every_route():
	var config := ConfigFile.new()
	config.load("user://own.cfg")
	var routes := {
		json = JSON.parse_string(saved_text("user://own.json")),
		binary = FileAccess.open("user://own.bin", FileAccess.READ).get_var(),
		config = config.get_value("game", "world"),
		tres = load("user://own.tres").get_meta("world"),
		res = load("user://own.res").get_meta("world"),
	}
	check_every_value("the file")
	for route in routes:
		await ends(WSRF.new_game())
		assert_eq(node("A").value, null)
		await ends(WSRF.apply_save_data(routes[route]))
		check_every_value(route)


func check_every_value(route: String):
	assert_identical(node("A").value, Samples.plain(), route)
	assert_identical(node("A").other, Samples.nested(7, 300), route)
	check_objects()


func make_objects():
	var item := Item.new()
	item.title = "Axe"
	item.max_durability = 50
	item.durability = 40
	item.next = item
	item.sockets.append(Item.Socket.new())
	item.sockets[0].gem = "ruby"
	item.set_meta("found", Vector2i(1, 2))
	var rune := Item.Socket.Rune.new()
	rune.power = 9
	var material := StandardMaterial3D.new()
	material.emission_enabled = true
	material.emission = Color.RED
	var random := RandomNumberGenerator.new()
	random.seed = 5
	random.randi()
	var sword := load(SWORD)
	var items: Array[Item] = [item, sword, null]
	var charm := Item.Charm.new("luck", 1)
	charm.label = "worn"
	node("B").value = [items, rune, charm, material, random, sword.get_meta("glow"), Item]
	node("B").other = item


func check_objects():
	var values: Array = node("B").value
	var item: Item = values[0][0]
	assert_eq([item.title, item.durability, item.max_durability], ["Axe", 40, 50])
	assert_eq([item.next, node("B").other], [item, item], "one object, however often it is held")
	assert_eq([item.sockets[0].gem, item.get_meta("found")], ["ruby", Vector2i(1, 2)])
	assert_eq([values[0].get_typed_script(), values[0][1], values[0][2]], [Item, load(SWORD), null])
	assert_eq([values[1].get_script(), values[1].power], [Item.Socket.Rune, 9])
	assert_eq([values[2].get_script(), values[2].label, values[2].uses], [Item.Charm, "worn", 1])
	assert_eq([values[3].emission_enabled, values[3].emission], [true, Color.RED])
	var random := RandomNumberGenerator.new()
	random.seed = 5
	random.randi()
	assert_eq(values[4].randi(), random.randi())
	assert_eq([values[5], values[6]], [load(SWORD).get_meta("glow"), Item])
	item.next = null


func test_a_chain_of_objects_may_be_any_length():
	for index in 1000:
		var link := Item.new()
		link.title = str(index)
		link.next = node("A").value
		node("A").value = link
	await after_restart("check_chain")


func check_chain():
	var titles := []
	var link = node("A").value
	while link:
		titles.push_front(int(link.title))
		link = link.next
	assert_eq(titles, range(1000))


func test_what_cannot_be_stored_is_left_out_and_the_rest_stays_usable():
	var item := Item.new()
	item.title = "Wand"
	item.on_use = print
	var freed := Node.new()
	node("A").value = [
		1, print, RID(), node("A").died, {"on": print, "n": 2, print: 3}, item, freed
	]
	node("A").other = print
	node("A").health = 5
	freed.free()
	await after_restart("check_the_rest")


func check_the_rest():
	var values: Array = node("A").value
	assert_eq(values.slice(0, 5), [1, null, null, null, {"on": null, "n": 2}])
	assert_eq([values[5].title, values[5].on_use.is_null(), values[6]], ["Wand", true, null])
	assert_eq([node("A").other, node("A").health], [null, 5])


func test_collections_that_hold_themselves_or_are_deep_come_back_whole():
	var rooms := range(40).map(func(index): return {number = index})
	for room in rooms:
		room.doors = rooms.duplicate()
	var deep := []
	for _level in 500:
		deep = [{down = deep}]
	node("A").value = rooms[0]
	node("A").other = deep
	await after_restart("check_whole")
	var config := ConfigFile.new()
	config.set_value("game", "world", {mine = WSRF.build_save_data()}.duplicate(true))
	assert_eq(config.save("user://own.cfg"), OK)
	rooms.map(func(room): room.clear())


func check_whole():
	var rooms: Array = node("A").value.doors.duplicate()
	assert_eq(rooms.map(func(room): return room.number), range(40))
	assert_true(rooms.all(func(room): return is_same(room.doors[0], node("A").value)))
	var depth := 0
	var deep: Array = node("A").other
	while deep:
		deep = deep[0].down
		depth += 1
	assert_eq(depth, 500)
	rooms.map(func(room): room.clear())


func test_a_value_that_was_at_its_default_returns_to_it():
	await ends(WSRF.quick_save())
	node("A").health = 1
	node("B").free()
	await ends(WSRF.quick_load())
	assert_eq([node("A").health, node("B").health], [100, 100])


func test_an_actor_that_has_not_changed_costs_nothing():
	await save_health(1)
	var records: Dictionary = {}
	for world in JSON.parse_string(saved_text()).worlds:
		records.merge(world.records)
	assert_eq(records.values(), [{"changes": {".": {"health": 1.0}}}])

extends "res://world/base.gd"
## A value that is rolled at the start comes back, and one that the designer set follows an update.

const CHEST := """
	@export var price := 10
	@export var weight := 1
	@onready var cost := price * 2
	@onready var lid := $Lid
	var colour := "brown"
	var early := randi()
	var late := 0
	var lent := 0
	var given := 0
	var is_locked := true
	var is_open := false
	func _ready():
		late = randi()
		lent = Run.roll()
		is_locked = not Run.has_key
		lid.rotation = randf()
		lid.scale.x = weight
		position.x += randf()
"""
const DEALER := """
	func _ready():
		for chest in get_children():
			chest.given = randi()
			chest.skew = randf()
"""


func test_a_changed_actor_keeps_its_rolls():
	await play([chest("Chest", SHORTCUT), chest("Taken", PICKUP)], {script = DEALER})
	here("Chest").is_open = true
	here("Taken/State").mark_consumed()
	var seen := [rolls("Chest"), rolls("Taken")]
	for _visit in 2:
		await leave_and_return()
		assert_eq([rolls("Chest"), rolls("Taken")], seen)
	var rolled := ["early", "given", "is_open", "late", "lent", "position", "skew"]
	assert_eq(record("Chest").changes["."].keys(), rolled)
	assert_eq(record("Chest").changes.Lid.keys(), ["rotation"])


func test_an_untouched_actor_and_an_enemy_have_no_record():
	await play([chest("Chest", SHORTCUT), chest("Enemy", ENEMY)], {script = DEALER})
	here("Enemy").is_open = true
	assert_eq([record("Chest"), record("Enemy")], [{}, {}])


func test_an_update_reaches_what_play_left_alone():
	# needs: editor-code
	var inner := scene(chest("Chest", SHORTCUT, {persistent_properties = ["price", "colour"]}))
	var path := level([instance(inner, "Chest", {weight = 4})])
	await open_scene(path)
	here("Chest").is_open = true
	var seen := [here("Chest").early, here("Chest").late]
	var source: String = here("Chest").get_script().resource_path
	await save()
	for edit in [[source, ":= 10", ":= 15"], [source, "brown", "red"], [path, "t = 4", "t = 6"]]:
		write_file(edit[0], FileAccess.get_file_as_string(edit[0]).replace(edit[1], edit[2]))
	var names := ["early", "late", "price", "cost", "colour", "weight", "lid.scale.x", "is_open"]
	var asked := names.map(func(title): return "get_node('Chest')." + title)
	var found = await in_new_process("_continue_in", [path, asked])
	assert_eq(found, seen + [15, 30, "red", 6, 6.0, true])


func test_what_follows_from_progress_goes_on_following_it():
	await play([chest("Chest", SHORTCUT)])
	here("Chest").is_open = true
	get_node("/root/Run").has_key = true
	await leave_and_return()
	assert_false(here("Chest").is_locked)


func test_a_roll_may_equal_the_default_or_the_change():
	var source := """
		var gold := 0
		var is_mimic := false
		func _ready():
			gold = randi() % 2
			if randf() < 0.5:
				is_mimic = true
	"""
	var titles := range(24).map(func(number): return "Chest%d" % number)
	var path := scene(actor("Chest", SHORTCUT, {script = source}))
	await play(titles.map(func(title): return instance(path, title)))
	for title in titles:
		here(title).gold ^= 1
	var look := func(title): return [here(title).gold, here(title).is_mimic]
	var seen := titles.map(look)
	for _visit in 4:
		await leave_and_return()
		assert_eq(titles.map(look), seen)


func test_persistent_properties_and_hooks_need_no_change():
	var hooked := """
		var item := randi()
		var price := 10
		func _wsrf_capture():
			return {"item": item, "price": price}
		func _wsrf_restore(data):
			item = data.item
			price = data.price
	"""
	var listed := chest("Listed", ENEMY, {persistent_properties = ["late", "price", "position"]})
	var only_hooks := {restore_mode = StateComponent.RESTORE_SCRIPT}
	await play([listed, actor("Hooked", SHORTCUT, {script = hooked}, [], only_hooks)])
	var look := func(): return [here("Listed").late, here("Listed").position, here("Hooked").item]
	var seen: Array = look.call()
	for _visit in 2:
		await leave_and_return()
		await rest()
		assert_eq(look.call(), seen)
	assert_eq(record("Listed").kept["."].keys(), ["late", "position"])
	assert_false("price" in str(record("Hooked")))
	await rest("*", true)
	assert_ne(here("Listed").late, seen[0])


func test_a_listed_value_that_unknown_code_set():
	var path := level([chest("Chest", ENEMY, {persistent_properties = ["given"]})])
	for given in [5, 6]:
		var made: Node = load(path).instantiate()
		made.get_node("Chest").given = given
		get_tree().root.add_child(made)
		await frames(2)
		assert_eq(made.get_node("Chest").given, 5)
		made.free()
		await frames(1)


func test_rolled_objects():
	var source := """
		class Item:
			var worth := 0
		class Stats:
			var luck := randi()
			var limit := 9
		var items := []
		var stats := Stats.new()
		var is_open := false
		func _ready():
			for _count in randi_range(1, 30):
				var item := Item.new()
				item.worth = randi()
				items.append(item)
		func look():
			return [stats.luck, items.map(func(item): return item.worth)]
	"""
	await play([actor("Chest", SHORTCUT, {script = source})])
	here("Chest").is_open = true
	var seen: Array = here("Chest").look()
	for _visit in 4:
		await leave_and_return()
		assert_eq(here("Chest").look(), seen)
	assert_eq(record("Chest").changes[".:stats"].keys(), ["luck"])


func test_in_3d():
	var source := """
		var is_open := false
		func _ready():
			rotate_y(randf())
			$Lid.position.y = randf()
	"""
	await play(
		[make("Node3D", "Chest", {script = source}, [make("Node3D", "Lid"), state(SHORTCUT)])]
	)
	here("Chest").is_open = true
	var seen: Transform3D = here("Chest/Lid").global_transform
	await leave_and_return()
	assert_true(here("Chest/Lid").global_transform.is_equal_approx(seen))
	assert_false("position" in record("Chest").changes["."])


func test_loot_keeps_a_roll_that_equals_the_default():
	var source := "var gold := 0\nfunc _ready():\n\tgold = randi() % 2"
	var loot: PackedScene = load(scene(actor("Loot", PICKUP, {script = source})))
	await play([])
	await frames(2)
	for number in 24:
		var made := loot.instantiate()
		made.name = "Loot%d" % number
		here().add_child(made)
	await frames(2)
	var look := func(number): return here("Loot%d" % number).gold
	var seen := range(24).map(look)
	await leave_and_return()
	await frames(2)
	assert_eq(range(24).map(look), seen)


func test_a_saved_autoload():
	var path := level([])
	await open_scene(path)
	var run := get_node("/root/Run")
	var seen := [run.run_seed, run.dice.state]
	var asked := ["get_node('/root/Run').run_seed", "get_node('/root/Run').dice.state"]
	assert_eq(await after_restart(path, asked), seen)
	assert_false("lives" in JSON.stringify(WSRF.build_save_data()))


func test_a_save_leaves_collections_as_they_are():
	var kept := {persistent_properties = ["keys"]}
	await play([actor("Ring", ENEMY, {script = "var keys := {}"}, [], kept)])
	here("Ring").keys.gate = 1
	get_node("/root/Run").bag.append("rope")
	await save()
	assert_eq([here("Ring").keys, get_node("/root/Run").bag], [{gate = 1}, ["rope"]])


func test_a_new_game_forgets_the_rolls():
	await play([chest("Chest", SHORTCUT)])
	here("Chest").is_open = true
	var seen: int = here("Chest").late
	await leave_and_return()
	await WSRF.new_game().wait()
	assert_ne(here("Chest").late, seen)
	assert_eq(record("Chest"), {})


func chest(title: String, preset: int, setup := {}) -> Node:
	return actor(title, preset, {script = CHEST}, [make("Node2D", "Lid")], setup)


func rolls(path: String) -> Array:
	var it := here(path)
	return [it.early, it.late, it.lent, it.given, it.position, it.skew, it.lid.rotation]


func record(path: String) -> Dictionary:
	for world in WSRF.build_save_data().worlds:
		for key in world.get("records", {}):
			if id_of(path).ends_with(key):
				return world.records[key]
	return {}

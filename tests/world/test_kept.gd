extends "base.gd"
## What the game has asked to keep is saved and loaded in place, whoever else holds it.

const PLAYER := StateComponent.PRESET_PLAYER


func hero(bag: String, kept := ["Bag:"]) -> Node:
	var children := [make("Node", "Bag", {script = bag})]
	return actor("Player", PLAYER, {}, children, {persistent_properties = kept})


func die() -> void:
	await WSRF.reset_actor(here("Player"), WSRF.REASON_PLAYER_DEATH).wait()


func test_the_hooks_of_a_persistent_branch_follow_a_player():
	var bag := """
		static var slots := 0
		func _ready():
			slots = 0
		func _wsrf_capture():
			return {slots = slots}
		func _wsrf_restore(state):
			slots = state.slots
	"""
	var player := scene(hero(bag))
	var next := level([instance(player, "Player")])
	await play([instance(player, "Player")])
	here("Player/Bag").slots = 7
	here("Player").health = 1
	await die()
	assert_eq([here("Player/Bag").slots, here("Player").health], [7, 3])
	await open_scene(next)
	assert_eq(here("Player/Bag").slots, 7)
	assert_eq(await after_restart(next, ["get_node('Player/Bag').slots"]), [7])
	await WSRF.new_game().wait()
	assert_eq(here("Player/Bag").slots, 0)


func test_a_listed_value_that_outlasts_its_level_is_saved_after_a_second_visit():
	var shared := write_file(
		"res://made/shared.tres", '[gd_resource type="Gradient" format=3]\n[resource]\n'
	)
	var source := """
		static var pulls := 0
		static var opened := {}
		static var gradient: Gradient = load("%s")
		var look := gradient
	"""
	var setup := {
		tracked_properties = ["pulls", ":look:interpolation_mode"],
		persistent_properties = ["opened"]
	}
	var lever := {script = source % shared}
	await play([actor("Lever", StateComponent.PRESET_PERMANENT_SHORTCUT, lever, [], setup)])
	here("Lever").pulls = 3
	here("Lever").opened.gate = true
	here("Lever").look.interpolation_mode = 2
	await leave_and_return()
	await leave_and_return()
	var values := ["pulls", "opened", "look.interpolation_mode"].map(
		func(value): return "get_node('Lever')." + value
	)
	assert_eq(await after_restart(here().scene_file_path, values), [3, {gate = true}, 2])


func autoload(source: String) -> Node:
	var global := make("Node", "Global", {script = source})
	ProjectSettings.set_setting("autoload/Global", "")
	get_tree().root.add_child(global)
	return global


func test_a_path_from_the_root_holds_after_the_player_gets_another_parent():
	var global := autoload("var gold := 0")
	var player := actor("Player", PLAYER, {}, [], {persistent_properties = ["/root/Global:gold"]})
	await play([player, make("Node2D", "Raft")])
	here("Player").reparent(here("Raft"))
	global.gold = 7
	await save()
	global.gold = 9
	await load_save()
	assert_eq(global.gold, 7)


func test_a_path_to_a_neighbour_holds_after_the_actor_has_moved():
	var player := actor("Player", PLAYER, {}, [], {persistent_properties = ["../Bank:gold"]})
	var lever := actor("Lever", PROP, {}, [], {tracked_properties = ["../Bank:visible"]})
	var bank := make("Node2D", "Bank", {script = "var gold := 0"})
	await play([player, lever, bank, make("Node2D", "Raft")])
	here("Player").reparent(here("Raft"))
	here("Lever").reparent(here("Raft"))
	here("Bank").gold = 7
	here("Bank").hide()
	await save()
	here("Bank").gold = 9
	here("Bank").show()
	await load_save()
	assert_eq([here("Bank").gold, here("Bank").visible], [7, false])


func test_kept_collections_are_loaded_in_place():
	var global := autoload("var purse := {gold = 0, quests = {rats = [0]}, party = [{xp = 0}]}")
	var setup := {persistent_properties = ["purse"]}
	var source := "@onready var purse = $/root/Global.purse"
	await play([actor("Hud", PROP, {script = source}, [], setup)])
	var held := [global.purse.quests.rats, global.purse.party[0]]
	var set_all := func(number):
		global.purse.gold = number
		held[0][0] = number
		held[1].xp = number
	global.purse.party.push_front({xp = -1})
	set_all.call(5)
	await rest()
	await save()
	set_all.call(9)
	await load_save()
	assert_eq(global.purse, {gold = 5, quests = {rats = [5]}, party = [{xp = -1}, {xp = 5}]})
	assert_eq(held, [[5], {xp = 5}])
	assert_true(is_same(here("Hud").purse, global.purse))
	await WSRF.new_game().wait()
	assert_eq([global.purse.gold, held], [0, [[0], {xp = 0}]])


func test_an_autoload_that_is_saved_is_loaded_in_place():
	var global := autoload("var quests := {rats = {kills = 0}}")
	global.add_child(state(SHORTCUT, {origin = StateComponent.ORIGIN_PLACED}))
	await play([actor("Rat", ENEMY, {script = "var quest"})])
	var quest: Dictionary = global.quests.rats
	here("Rat").quest = quest
	quest.kills = 3
	await rest()
	await save()
	quest.kills = 4
	await load_save()
	assert_eq(quest.kills, 3)
	assert_true(is_same(quest, global.quests.rats))
	WSRF.unload(global)


func test_a_kept_object_that_outlasts_its_actor_is_saved_on_every_visit():
	var global := autoload("class Purse:\n\tvar gold := 0\nvar purse := Purse.new()")
	var source := "@onready var purse = $/root/Global.purse"
	await play([actor("Hud", PROP, {script = source}, [], {persistent_properties = ["purse"]})])
	global.purse.gold = 5
	await leave_and_return()
	await save()
	global.purse.gold = 9
	await load_save()
	assert_eq([global.purse.gold, here("Hud").purse], [5, global.purse])


func test_a_second_name_does_not_reset_what_is_kept():
	var bag := """
		class Item:
			var wear := 0
		var weapon := Item.new()
		var hotbar := [weapon]
		var items := hotbar
	"""
	await play([hero(bag, ["Bag:items"])])
	here("Player/Bag").weapon.wear = 2
	here("Player/Bag").hotbar.append(1)
	await die()
	assert_eq([here("Player/Bag").weapon.wear, here("Player/Bag").items.size()], [2, 2])


func test_a_setter_hears_of_a_load_and_may_refill_its_own_collection():
	var bag := """
		static var writes := 0
		var items := []:
			set(value):
				writes += 1
				items.clear()
				items.append_array(value)
	"""
	await play([hero(bag)])
	here("Player/Bag").items.append(1)
	await save()
	here("Player/Bag").items.append(2)
	await load_save()
	assert_eq(here("Player/Bag").items, [1])
	assert_true(here("Player/Bag").writes > 0)


## Writes a table of kinds whose prices come from a file, and gives a level with a player's bag.
func level_with_kinds(is_stocked: bool) -> String:
	write_file("user://price.txt", "10")
	var kinds := """
		class Kind:
			var price := int(FileAccess.get_file_as_string("user://price.txt"))
			var sold := 0
		static var table := {}
		static var rows := [{price = Kind.new().price}]
		static func of(id):
			return table.get_or_add(id, Kind.new())
	"""
	var bag := """
		const Kinds := preload("%s")
		class Item:
			signal used
			var kind
			var row
			var ticks := 0
			func tick():
				ticks += 1
		signal ticked
		var items := []
		var heard := []
		func _ready():
			if %s:
				Kinds.of("potion")
				Kinds.of("bomb")
				add("arrow")
		func add(id):
			var item := Item.new()
			item.kind = Kinds.of(id)
			item.row = Kinds.rows[0]
			item.used.connect(_on_used.bind(item))
			ticked.connect(item.tick)
			items.append(item)
		func _on_used(item):
			heard.append(items.find(item))
		func describe(index, id):
			var item = items[index]
			heard.clear()
			item.ticks = 0
			item.used.emit()
			ticked.emit()
			var is_in_table = item.kind == Kinds.table.get(id) and is_same(item.row, Kinds.rows[0])
			return [heard.duplicate(), item.ticks, is_in_table, item.kind.price, item.row.price]
	"""
	return level([instance(scene(hero(bag % [script(kinds).resource_path, is_stocked])), "Player")])


func test_items_keep_their_connections_and_their_definitions():
	var path := level_with_kinds(true)
	await open_scene(path)
	here("Player/Bag").add("potion")
	here("Player/Bag").add("bomb")
	here("Player/Bag").items[2].kind.sold = 4
	for step in [leave_and_return, die, save, load_save]:
		await step.call()
		assert_eq(here("Player/Bag").describe(0, "arrow"), [[0], 1, true, 10, 10], str(step))
		assert_eq(here("Player/Bag").describe(1, "potion"), [[1], 1, true, 10, 10], str(step))
	write_file("user://price.txt", "99")
	var asked := ["describe(0, 'arrow')", "describe(1, 'potion')", "Kinds.of('bomb').sold"]
	var found := await after_restart(
		path, asked.map(func(it): return "get_node('Player/Bag')." + it)
	)
	assert_eq(found, [[[0], 1, true, 99, 99], [[1], 1, true, 99, 99], 4])


func test_a_definition_that_a_restart_cannot_find_is_copied_and_told():
	var path := level_with_kinds(false)
	await open_scene(path)
	here("Player/Bag").add("potion")
	await save()
	write_file("user://price.txt", "99")
	await in_new_process("continue_without_the_table", [path])


func continue_without_the_table(path: String):
	expect_warning("table:potion, which is not there now")
	await load_save()
	await open_scene(path)
	assert_eq(here("Player/Bag").describe(0, "potion"), [[0], 1, false, 10, 99])


func test_a_lambda_that_a_record_cannot_keep_is_told():
	expect_warning("connected a lambda to `used`")
	var bag := """
		class Item:
			signal used
		var items := []
		func add():
			items.append(Item.new())
			items[0].used.connect(func(): items.clear())
	"""
	await play([hero(bag)])
	here("Player/Bag").add()
	await save()


func test_an_item_that_an_autoload_points_at_stays_that_item():
	var global := autoload("var equipped")
	await play([hero("var items := []")])
	global.equipped = {wear = 1}
	here("Player/Bag").items.append(global.equipped)
	await leave_and_return()
	await save()
	global.equipped.wear = 2
	await load_save()
	assert_true(is_same(here("Player/Bag").items[0], global.equipped))
	assert_eq(global.equipped.wear, 1)


func test_a_record_never_rewinds_a_table_that_the_actor_only_points_at():
	var global := autoload("var quests := {rats = {kills = 0}}")
	await play([actor("Rat", PROP, {script = "var quest"})])
	here("Rat").quest = global.quests.rats
	global.quests.rats.kills = 1
	var path := here().scene_file_path
	await leave()
	global.quests.rats.kills = 2
	await open_scene(path)
	assert_true(is_same(here("Rat").quest, global.quests.rats))
	assert_eq(global.quests.rats.kills, 2)

extends "base.gd"
## A reset rewinds only what the actor made or was given alone.

const PLAYER := StateComponent.PRESET_PLAYER
const HOLDER := "var data"
const POT := """
	class Item:
		signal used
		var count := 1
		var tags := ["new"]
	var items := []
	var heard := 0
	func _ready():
		if items.is_empty():
			items = [Item.new(), {count = 1}]
		items[0].used.connect(_on_used)
	func _on_used():
		heard += 1
"""
const STATS := """
	class Stats:
		var health := 3
		var wounds := []
"""

var global: Node


func before_each():
	global = make("Node", "Global", {script = HOLDER})
	ProjectSettings.set_setting("autoload/Global", "")
	get_tree().root.add_child(global)


## Adds an actor as a game's code would, with `data` set beforehand.
func place(title: String, data, source := HOLDER, setup := {}) -> void:
	var made := actor(title, PROP, {script = source}, [], setup)
	made.set("items" if source == POT else "data", data)
	WSRF.assign_id(made, title)
	here().add_child(made)
	await frames(1)


func hero() -> Node:
	return actor(
		"Player", PLAYER, {script = "var bag := []"}, [], {persistent_properties = ["bag"]}
	)


func test_an_autoloads_data_is_left_alone_at_any_size_and_depth():
	global.data = {quests = {}, deep = {xp = 0}}
	for index in 200:
		global.data.quests[index] = {kills = 0}
	for _level in 150:
		global.data.deep = [global.data.deep]
	var bottom := func():
		var found = global.data.deep
		while found is Array:
			found = found[0]
		return found
	await play([])
	await place("Rat", global.data.quests[199])
	await place("Mole", bottom.call())
	here("Rat").data.kills = 9
	here("Mole").data.xp = 9
	assert_eq(counts(await rest()), [2, 0, 0, 0])
	assert_eq([global.data.quests[199].kills, bottom.call().xp], [9, 9])
	await kill("Rat")
	await rest()
	assert_eq(global.data.quests[199].kills, 9)
	assert_true(is_same(here("Rat").data, global.data.quests[199]))


func test_what_other_holders_have_is_left_alone():
	var statics := script("static var table := {xp = [0]}")
	var taker := """
		var of_static = load('%s').table.xp
		@onready var of_node = $"../Plain".data.xp
		@onready var of_actor = $"../Gate".data.xp
		@onready var of_metadata = $"../Plain".get_meta("xp")
		var own := [0]
	"""
	var holder := "var data := {xp = [0]}\nfunc _init():\n\tset_meta('xp', [0])"
	await play(
		[
			actor("Taker", PROP, {script = taker % statics.resource_path}),
			make("Node", "Plain", {script = holder}),
			actor("Gate", SHORTCUT, {script = holder}),
		]
	)
	var values := func():
		var it := here("Taker")
		return [it.of_static, it.of_node, it.of_actor, it.of_metadata, it.own]
	for _round in 2:
		for value in values.call():
			value[0] += 1
		await rest()
	assert_eq(values.call(), [[2], [2], [2], [2], [0]])
	assert_eq([statics.table.xp, here("Plain").data.xp, here("Gate").data.xp], [[2], [2], [2]])


func test_the_items_of_a_duplicate_are_still_the_autoloads():
	global.data = [{kills = 0}]
	await play(
		[actor("Rat", PROP, {script = "@onready var data = $/root/Global.data.duplicate()"})]
	)
	here("Rat").data[0].kills = 9
	here("Rat").data.append(1)
	await rest()
	assert_eq([global.data, here("Rat").data], [[{kills = 9}], [{kills = 9}]])


func test_data_that_two_actors_were_given_is_neithers():
	await play([])
	var both := [0]
	place("A", both)
	await place("B", both)
	both[0] = 5
	await rest()
	assert_eq([here("A").data, here("B").data], [[5], [5]])


func test_what_was_given_alone_is_rewound():
	await play([])
	var route := [1, 2]
	await place("Guard", route)
	for dies in [false, true]:
		here("Guard").data.pop_back()
		if dies:
			await kill("Guard")
		await rest()
		assert_eq(here("Guard").data, [1, 2])


func test_a_hud_does_not_take_over_what_it_shows():
	var early := "var stats := Stats.new()\nfunc _ready():\n\t$'../Early'.data = stats"
	var late := "@onready var stats := Stats.new()"
	var own := late + "\nfunc _ready():\n\t$'../Own'.data = stats"
	var sources := {Early = early, Late = late, Own = own, InPlay = late}
	var nodes := []
	for title in sources:
		nodes.append(make("Label" if title == "Own" else "Node", title, {script = HOLDER}))
		nodes.append(actor(title + "Foe", SHORTCUT, {script = STATS.dedent() + sources[title]}))
	await play(nodes, {script = "func _ready():\n\t$Late.data = $LateFoe.stats"})
	here("InPlay").data = here("InPlayFoe").stats
	var hurt := func():
		for title in sources:
			here(title).data.health = 1
			here(title).data.wounds.append("cut")
	hurt.call()
	assert_eq(counts(await rest("*", true)), [4, 0, 0, 0])
	for title in sources:
		assert_eq([here(title).data.health, here(title).data.wounds], [3, []], title)
		assert_eq(here(title).data, here(title + "Foe").stats)
	hurt.call()
	await leave_and_return()
	for title in sources:
		assert_eq(here(title + "Foe").stats.wounds, ["cut"], title)


func test_a_hud_follows_the_data_of_a_recreated_actor():
	var source := STATS.dedent() + "var stats := Stats.new()\nvar ammo := [5]"
	var nodes := [actor("Foe", ENEMY, {script = source}), make("Node", "Hud", {script = HOLDER})]
	await play(nodes, {script = "func _ready():\n\t$Hud.data = [$Foe.stats, $Foe.ammo]"})
	for _round in 2:
		here("Foe").stats.health = 0
		await kill("Foe")
		await rest()
		assert_eq([here("Hud").data[0], here("Foe").stats.health], [here("Foe").stats, 3])
		assert_true(is_same(here("Hud").data[1], here("Foe").ammo))


func test_an_older_record_of_an_object_that_is_shared_now_opens_whole():
	var holder := make("Node", "Plain", {script = STATS.dedent() + "var stats := Stats.new()"})
	var gate := actor("Gate", SHORTCUT, {script = "var stats\nvar data"})
	await play([holder, gate], {script = "func _ready():\n\t$Gate.stats = $Plain.stats"})
	here("Gate").data = 1
	var data := WSRF.build_save_data()
	var older := {".": {data = "Part:.:stats"}, ".:stats": {health = 1}}
	for world in data.worlds:
		for record in world.get("records", {}).values():
			record.changes = older
	var result: WSRFResult = await WSRF.apply_save_data(data).wait()
	assert_eq(result.status, WSRFResult.STATUS_SUCCEEDED, str(result.warnings))
	assert_eq([here("Gate").stats.health, here("Gate").data], [1, here("Plain").stats])


func test_in_doubt_the_actor_is_recreated():
	var source := """
		@onready var stats := {health = 3}
		func _ready():
			get_node("/root/Global").data = stats
	"""
	await play([actor("Boss", BOSS, {script = source})])
	assert_eq(counts(await rest()), [1, 0, 0, 0], "nothing has changed")
	for _round in 2:
		var before: Dictionary = global.data
		before.health = 1
		assert_eq(counts(await rest()), [0, 1, 0, 0])
		assert_eq([before.health, global.data.health, here("Boss").stats.health], [1, 3, 3])


func test_a_doubt_that_no_new_instance_can_end_is_told():
	expect_warning("another node held `stats` of /root/Level/Boss")
	var source := "@onready var stats := {health = 3}\nfunc _ready():\n\t$'../Plain'.data = stats"
	var setup := {recreate = StateComponent.RECREATE_ONLY_IF_FREED}
	await play(
		[
			make("Node", "Plain", {script = HOLDER}),
			actor("Boss", BOSS, {script = source}, [], setup)
		]
	)
	here("Boss").stats.health = 1
	await rest()
	assert_eq(here("Boss").stats.health, 1)


func test_an_item_that_was_handed_on_is_the_players():
	for recreate in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ONLY_IF_FREED]:
		for fate in ["emptied", "still holds it", "freed"]:
			await WSRF.new_game().wait()
			await play([hero(), actor("Pot", PROP, {script = POT}, [], {recreate = recreate})])
			await hand_over("Pot", fate)


func test_an_item_that_code_gave_the_pot_is_handed_on_too():
	var item := script("signal used\nvar count := 1\nvar tags := ['new']")
	for fate in ["emptied", "freed"]:
		await WSRF.new_game().wait()
		await play([hero()])
		await place("Pot", [item.new(), {count = 1}], POT)
		await hand_over("Pot", fate)


func hand_over(title: String, fate: String) -> void:
	var bag: Array = here("Player").bag
	for _round in 2:
		bag.assign(here(title).items)
		if fate == "emptied":
			here(title).items.clear()
		elif fate == "freed":
			await kill(title)
		bag[0].count = 5
		bag[0].tags.append("worn")
		bag[1].count = 5
		await rest()
		var pot := here(title)
		assert_eq([bag[0].count, bag[0].tags, bag[1].count], [5, ["new", "worn"], 5], fate)
		assert_eq(
			[pot.items[0].count, pot.items[0].tags, pot.items[1].count], [1, ["new"], 1], fate
		)
		bag[0].used.emit()
		assert_eq(pot.heard, 0, "the pot no longer hears the player's item: " + fate)
		pot.items[0].used.emit()
		assert_eq(pot.heard, 1, fate)


func test_a_player_keeps_what_an_enemy_only_points_at():
	var source := STATS.dedent() + "var stats := Stats.new()"
	var watcher := "@onready var data = $'../Player'.stats"
	await play(
		[actor("Foe", ENEMY, {script = watcher}), actor("Player", PLAYER, {script = source})]
	)
	here("Player").stats.health = 1
	await rest()
	assert_eq(here("Player").stats.health, 1)
	await WSRF.reset_actor(here("Player"), WSRF.REASON_PLAYER_DEATH).wait()
	assert_eq([here("Foe").data.health, here("Foe").data], [3, here("Player").stats])


func test_no_getter_runs_before_the_level_is_ready():
	var source := """
		@onready var lamp := $Lamp
		var parts: Array: get = _list
		func _list():
			return [lamp.name, get_parent().wired.size()]
	"""
	var foe := actor("Foe", ENEMY, {script = source}, [make("Node", "Lamp")])
	await play([foe], {script = "var wired\nfunc _ready():\n\twired = [1]"})
	assert_eq(here("Foe").parts, [&"Lamp", 1])


func test_a_named_getter_is_known_in_each_form():
	var getter := "\nfunc _list():\n\tget_parent().set_meta('asked', is_node_ready())\n\treturn []"
	var check := "\nfunc _ready():\n\tassert(not get_parent().has_meta('asked'))"
	var forms := [
		"var parts: get = _list",
		"var parts:\n\tget = _list",
		"var parts: Array:\n\tset = _keep,\n\tget = _list\nfunc _keep(_value): pass",
		"var count := 1; var parts: get = _list",
		"var parts = [{'a': get('name')}]: get = _list",
		(
			"func _get(key): return _list() if key == 'parts' else null\n"
			+ "func _get_property_list():\n"
			+ "\treturn [{name = 'parts', type = TYPE_ARRAY, usage = PROPERTY_USAGE_SCRIPT_VARIABLE}]"
		),
	]
	for form: String in forms:
		var base := script(form + getter, "Node2D").resource_path
		var sources := [form + getter + check, 'extends "%s"%s' % [base, check]]
		for source: String in sources:
			await play([actor("Foe", ENEMY, {script = source})])
			assert_eq(here().get_meta("asked"), true)

extends "base.gd"
## Small look-alikes of what popular addons do: state charts, behaviour trees, cameras, inventories.

const CHART := """
	var active: Node
	func _ready():
		enter.call_deferred("Idle")
	func enter(title):
		for state in get_children():
			state.process_mode = PROCESS_MODE_INHERIT if state.name == title else PROCESS_MODE_DISABLED
		active = get_node(title)
"""

const STATE := """
	var ticks := 0
	func _process(_delta):
		ticks += 1
"""

## Its memory is an internal child, which a getter makes.
const BEHAVIOUR := """
	class Memory extends Node:
		var values := {}
	var memory: Memory:
		get:
			if not memory:
				memory = Memory.new()
				add_child(memory, false, INTERNAL_MODE_BACK)
			return memory
	func _ready():
		memory.values.steps = 0
"""

## It listens to the level only from the frame after its `_ready`.
const CAMERA := """
	var cuts := 0
	func _ready():
		await get_tree().process_frame
		get_tree().current_scene.cut.connect(_on_cut)
	func _on_cut():
		cuts += 1
"""

## It lists one of its variables a second time, and its items point back at it.
const INVENTORY := """
	class Item:
		var title := ""
		var holder: Node
	var items := []
	var stored := {}
	func _get_property_list():
		return [{name = "stored", type = TYPE_DICTIONARY, usage = PROPERTY_USAGE_STORAGE}]
	func give(title):
		items.append(Item.new())
		items[-1].title = title
		items[-1].holder = self
"""

## Its own way to load replaces its child.
const SERIALIZING := """
	@onready var limit := $Limit
	func _wsrf_capture():
		return limit.get_meta("slots", 4)
	func _wsrf_restore(slots):
		limit.free()
		limit = Node.new()
		limit.name = "Limit"
		limit.set_meta("slots", slots)
		add_child(limit)
"""


func with_part(title: String, preset: int, source: String, children := [], setup := {}) -> Node:
	return actor(title, preset, {}, [make("Node", "Part", {script = source}, children)], setup)


func charted(title: String, preset: int) -> Node:
	var states := ["Idle", "Chase"].map(func(it): return make("Node", it, {script = STATE}))
	return with_part(title, preset, CHART, states)


func test_a_state_chart_is_reset_and_remembered():
	await play([charted("Foe", ENEMY), charted("Door", SHORTCUT)])
	for title in ["Foe", "Door"]:
		here(title + "/Part").enter("Chase")
	await rest()
	assert_eq(here("Foe/Part").active, here("Foe/Part/Idle"))
	assert_false(here("Foe/Part/Chase").can_process())
	await leave_and_return()
	assert_eq(here("Door/Part").active, here("Door/Part/Chase"))
	assert_eq(
		["Idle", "Chase"].map(func(it): return here("Door/Part/" + it).can_process()), [false, true]
	)


func test_the_memory_of_a_behaviour_tree_is_reset_and_remembered():
	await play([with_part("Foe", ENEMY, BEHAVIOUR), with_part("Guide", SHORTCUT, BEHAVIOUR)])
	for title in ["Foe", "Guide"]:
		here(title + "/Part").memory.values.steps = 5
	await rest()
	assert_eq(here("Foe/Part").memory.values.steps, 0)
	await leave_and_return()
	assert_eq(here("Guide/Part").memory.values.steps, 5)


func test_a_camera_that_connects_after_an_await_connects_once():
	await play([with_part("Foe", ENEMY, CAMERA)], {script = "signal cut\nsignal zoom"})
	await frames(2)
	here().zoom.connect(here("Foe/Part")._on_cut)
	assert_eq((await rest()).recreated, 1)
	await frames(2)
	here().cut.emit()
	here().zoom.emit()
	assert_eq(here("Foe/Part").cuts, 2)


func test_an_inventory_follows_its_player_through_a_restart():
	var setup := {persistent_properties = ["Part:"]}
	await play([with_part("Player", StateComponent.PRESET_PLAYER, INVENTORY, [], setup)])
	here("Player/Part").give("sword")
	var item := 'get_node("Player/Part").items[0]'
	var asked := [item + ".title", item + '.holder == get_node("Player/Part")']
	assert_eq(await after_restart(here().scene_file_path, asked), ["sword", true])


func test_a_hook_may_replace_the_nodes_under_it():
	await play([with_part("Chest", SHORTCUT, SERIALIZING, [make("Node", "Limit")])])
	here("Chest/Part").limit.set_meta("slots", 9)
	for _round in 2:
		await save()
		await load_save()
		await leave_and_return()
		assert_eq(here("Chest/Part").limit.get_meta("slots"), 9)
	await rest("*", true)
	assert_eq(here("Chest/Part").limit.get_meta("slots"), 4)
	assert_eq(names(here("Chest/Part")), ["Limit"])

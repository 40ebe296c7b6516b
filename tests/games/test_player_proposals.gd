@tool
extends "res://editor/base.gd"
## What Add State proposes for a player, and what Health Check says of the result.

# needs: editor

const SHOOTER := """
	extends CharacterBody3D
	signal weapon_switched(weapon_name)
	signal aiming_changed(is_aiming)
	enum Weapon { GUN, GRENADE }
	var weapon := Weapon.GUN
	var is_aiming := false
	var coins := 0
	var attack_count := 1
	@onready var model: Node3D = $Model
	@onready var purse_ui: Control = %Purse
	func _ready():
		weapon_switched.emit(Weapon.keys()[0])
	func swap():
		weapon_switched.emit(Weapon.keys()[weapon])
		aiming_changed.emit(is_aiming)
	func collect():
		purse_ui.show_amount(coins)
	func steer(angle):
		model.rotation.y = angle
		$Pivot.rotation.y = angle
	"""
const HEALTH := """
	extends Node
	signal health_updated
	var total_health := 5
	var current_health := 5
	func hurt():
		health_updated.emit(current_health)
	"""
const KNIGHT := """
	extends CharacterBody3D
	const MAX_MANA := 3
	var max_hp := 5
	var hp := 5
	var mana := 3.0
	var flasks := 2
	func level_up():
		max_hp += 1
		$Bar.value = hp
		rotation.y = 1
		$Model.rotation.y = 2
	"""

var component: StateComponent


func add_state(source: String, parts: Array) -> void:
	var values = {script = script("player%d" % source.hash(), source)}
	var root = await edit("player", make("CharacterBody3D", "Player", parts, values))
	component = WSRFEditor.add_state([root], StateComponent.PRESET_PLAYER)[0]


func model() -> Node:
	return make("Node3D", "Model", [make("MeshInstance3D", "Mesh")])


func findings() -> Array:
	return WSRFEditor.health_check(component.get_parent())


func test_it_finds_the_model_the_health_of_a_part_and_the_calls_of_a_hud():
	var health = make("Node", "Health", [], {script = script("health", HEALTH)})
	await add_state(SHOOTER, [make("Node3D", "Pivot", [make("Camera3D", "Eye")]), model(), health])
	assert_eq(component.facing_node, ^"../Model")
	assert_eq(Array(component.persistent_properties), ["coins"])
	assert_eq(Array(component.refilled_properties), ["Health:current_health = Health:total_health"])
	var calls = [
		'emit_signal("weapon_switched", Weapon.keys()[weapon])',
		"purse_ui.show_amount(coins)",
		'get_node("Health").emit_signal("health_updated", get_node("Health").current_health)',
	]
	assert_eq(Array(component.after_restore), calls)
	assert_eq(codes(findings()), [])


func test_it_keeps_a_maximum_that_grows_and_turns_a_root_that_turns():
	await add_state(KNIGHT, [model(), make("ProgressBar", "Bar")])
	assert_eq(component.facing_node, ^"")
	assert_eq(Array(component.persistent_properties), ["max_hp"])
	assert_eq(Array(component.refilled_properties), ["hp = max_hp", "mana = MAX_MANA", "flasks"])
	assert_eq(Array(component.after_restore), ['get_node("Bar").set("value", hp)'])
	assert_eq(codes(findings()), [])


func test_health_check_finds_broken_entries():
	await add_state(KNIGHT, [make("Node", "Health", [], {script = script("health", HEALTH)})])
	var expected = {
		"hp = max_hp / 2": [],
		"Health:current_health = total_health": [],
		"Health:current_health = max_hp": [],
		"Health:": [],
		"helth = max_hp": ["broken_path"],
		"hp = most": ["broken_refill"],
		"hp =": ["broken_refill"],
		"= 3": ["broken_refill"],
		"hp = max_hp +": ["broken_refill"],
		"hp = Health:most": ["broken_refill"],
		"Health: = 1": ["broken_refill"],
	}
	for entry in expected:
		component.refilled_properties = [entry, "flasks"]
		assert_eq(codes(findings()), expected[entry], entry)
		if expected[entry]:
			findings()[0].fix()
			assert_eq(Array(component.refilled_properties), ["flasks"], entry)
	component.facing_node = ^"../Health"
	component.is_player = false
	assert_has(codes(findings()), "broken_facing_node")
	assert_has(codes(findings()), "broken_refill")


func test_health_check_finds_health_that_is_persistent():
	await add_state(KNIGHT, [])
	component.refilled_properties = []
	component.persistent_properties = ["hp", "max_hp"]
	assert_eq(codes(findings()), ["persistent_health"])
	findings()[0].fix()
	assert_eq(Array(component.persistent_properties), ["max_hp"])
	assert_eq(Array(component.refilled_properties), ["hp = max_hp"])

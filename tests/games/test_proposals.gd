@tool
extends "res://editor/base.gd"
## What Add State and Health Check make of scripts in other people's styles.

# needs: editor

const WIZARD := """
	extends Node2D
	var hp := 10
	func _ready():
		if get_meta("beaten", false):

			queue_free()
	func hit():
		hp -= 1
	"""
const COLLECTOR := """
	extends CharacterBody2D
	signal coin_collected
	signal direction_changed(direction)
	var coins = 0
	var attack := 1
	var arrow_count := 10
	var direction := Vector2.ZERO
	var items: Array[Area2D] = []
	func collect():
		coins += 1
		coin_collected.emit(coins)
	"""


func test_a_boss_that_frees_itself_only_at_the_start_needs_an_ending():
	var component = await _add_state(WIZARD, "Node2D", StateComponent.PRESET_BOSS)
	assert_eq(component.consumed_when, "hp <= 0")


func test_a_boss_ends_with_its_health_and_not_with_its_loot():
	var source = "extends Node2D\nsignal drop_collected"
	var dropper = make("Node2D", "Dropper", [], {script = script("dropper", source)})
	var component = await _add_state(WIZARD, "Node2D", StateComponent.PRESET_BOSS, [dropper])
	assert_eq(component.consumed_when, "hp <= 0")


func test_a_player_keeps_what_it_earns_and_tells_only_the_hud():
	var component = await _add_state(COLLECTOR, "CharacterBody2D", StateComponent.PRESET_PLAYER)
	assert_eq(Array(component.persistent_properties), ["coins", "attack", "arrow_count"])
	assert_eq(Array(component.after_restore), ['emit_signal("coin_collected", coins)'])


func test_a_unique_pickup_needs_no_ending():
	var source = "extends Node2D\nvar mine := false"
	var component = await _add_state(source, "Node2D", StateComponent.PRESET_UNIQUE_PICKUP)
	var findings = WSRFEditor.health_check(component.get_parent())
	assert_eq(findings.map(func(finding): return finding.code), [])


func _add_state(source, type, preset, parts := []):
	var root = await edit("actor", make(type, "Actor", parts, {script = script("actor", source)}))
	return WSRFEditor.add_state([root], preset)[0]

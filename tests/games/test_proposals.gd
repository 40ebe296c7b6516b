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


func test_a_death_is_proposed_for_what_is_not_freed_at_once():
	var cases = {
		"signal player_killed\nsignal died\nvar hp := 9": "died",
		"var death_sound\nvar hp := 9": "hp <= 0",
		"enum State { IDLE, DEAD }\nvar state := State.IDLE": "state == State.DEAD",
		"signal died\nfunc die():\n\tdied.emit()\n\tqueue_free()": "",
		"signal died\nfunc die():\n\tawait get_tree().process_frame\n\tqueue_free()": "died",
		"var is_dead := false\nfunc _on_animation_finished():\n\tqueue_free()": "is_dead",
		"signal opened\nfunc blink():\n\thide()": "",
	}
	var actors = []
	for source in cases:
		var code = script("foe%d" % actors.size(), "extends Node2D\n" + source)
		actors.append(make("Node2D", "Foe%d" % actors.size(), [], {script = code}))
	var root = await edit("level", make("Node2D", "Level", actors))
	var components = WSRFEditor.add_state(root.get_children(), StateComponent.PRESET_ENEMY)
	assert_eq(components.map(func(component): return component.dies_when), cases.values())
	assert_eq(_codes(root), [], "each proposal passes Health Check")


func test_a_boss_that_dies_needs_no_other_ending():
	var component = await _add_state(WIZARD, "Node2D", StateComponent.PRESET_BOSS)
	assert_eq(component.dies_when, "hp <= 0")
	component.consumed_when = ""
	assert_eq(_codes(component.get_parent()), [])
	component.dies_when = ""
	assert_eq(_codes(component.get_parent()), ["never_consumed"])


func test_health_check_finds_a_broken_condition():
	var health = make("Node", "Health", [], {script = script("hp", "extends Node\nsignal died")})
	var component = await _add_state(WIZARD, "Node2D", StateComponent.PRESET_BOSS, [health])
	var sound = [
		"Health:died",
		"hidden",
		"not visible and absf(position.y) > 1e3 * PI",
		'has_meta("no such: name") or self.hp <= 0 or hit() == null',
		"position.distance_to(Vector2(0, 0)) > 9",
	]
	var broken = ["helth <= 0", "hp <=", "dead", "Health:dead", "Body:died", "is_dead()"]
	for property in ["dies_when", "consumed_when"]:
		for text in broken + sound:
			component.set(property, text)
			var expected = ["broken_condition"] if text in broken else []
			assert_eq(_codes(component.get_parent()), expected, "%s = %s" % [property, text])


func _codes(node):
	return WSRFEditor.health_check(node).map(func(finding): return finding.code)


func _add_state(source, type, preset, parts := []):
	var root = await edit("actor", make(type, "Actor", parts, {script = script("actor", source)}))
	return WSRFEditor.add_state([root], preset)[0]

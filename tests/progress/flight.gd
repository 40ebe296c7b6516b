extends "res://world/base.gd"
## The pieces of the tests of work in flight.

const GATE := """
	var is_open := false
	var calls := []
	func open(seconds := 1.0) -> Tween:
		is_open = true
		var tween := create_tween()
		tween.tween_property(self, "position:y", 60.0, seconds)
		return tween
"""
const SLOW_BOSS := """
	signal defeated
	var hp := 10
	func hit():
		hp = 0
		await seconds(1.0)
		defeated.emit()
		queue_free()
	func seconds(span):
		return get_tree().create_timer(span).timeout
"""
const ARENA := """
	func _ready():
		$Boss.defeated.connect(func(): $Exit.is_open = true)
"""


func before_each():
	ProjectSettings.set_setting("wsrf/travel/threaded_loading", false)


func gate(type := "Node2D") -> Node:
	return make(type, "Gate", {script = GATE}, [state(SHORTCUT)])


func hero(type := "Node2D") -> Node:
	return make(type, "Player", {}, [state(StateComponent.PRESET_PLAYER)])


func fire() -> Node:
	return make("Node2D", "Fire", {}, [state(SHORTCUT), make("RestSite", "Site")])


func arena(setup := {}, source := SLOW_BOSS) -> String:
	var boss := actor("Boss", BOSS, {script = source}, [], setup)
	var exit := actor("Exit", SHORTCUT, {script = "var is_open := false"})
	return level([hero(), fire(), boss, exit], {script = ARENA})


## The boss's health, or null if it is gone, and whether the exit is open.
func fight() -> Array:
	return [here("Boss").hp if here("Boss") else null, here("Exit").is_open]


func light() -> void:
	assert_true((await WSRF.activate_site(here("Fire/Site")).wait()).ok)


## Counts the frames until a save is captured.
func frames_to_capture() -> int:
	var began := Engine.get_process_frames()
	var ticket := WSRF.quick_save()
	while ticket.result == null and ticket.phase != "save":
		await get_tree().process_frame
	var waited := Engine.get_process_frames() - began
	assert_true((await ticket.wait()).ok)
	return waited


func apply(data: Dictionary) -> void:
	assert_true((await WSRF.apply_save_data(data).wait()).ok)

extends Node
## An enemy, a pickup, a trigger or a level: whatever needs some state and a signal.

signal finished

var health := 10
var touches := 0
var scene_at_ready: Node


func _ready():
	scene_at_ready = get_tree().current_scene
	if has_signal("body_entered"):
		connect("body_entered", _on_body_entered)


func _on_body_entered(body):
	if body.is_in_group("player"):
		touches += 1
		Engine.set_meta("touches", Engine.get_meta("touches", 0) + 1)

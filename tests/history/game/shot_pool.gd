extends "piece.gd"
## Makes two shots at the start, and hides those that are idle.

@export var item: PackedScene

var idle := []
var flying := []


func _ready() -> void:
	for _shot in 2:
		idle.append(item.instantiate())
		idle.back().hide()
		add_child(idle.back())


func fire() -> void:
	flying.append(idle.pop_back())
	flying.back().show()


func recall() -> void:
	idle.append(flying.pop_back())
	idle.back().hide()


func looks() -> String:
	return "%s:%d" % [title, idle.filter(is_instance_valid).size()]

extends Node


func _ready() -> void:
	add_child(load(Doors.scene_of(Doors.first_level)).instantiate())

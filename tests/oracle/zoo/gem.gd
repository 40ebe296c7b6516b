extends Node2D

var bob: Tween


func _ready():
	bob = create_tween().set_loops()
	bob.tween_property($Sprite, "position:y", -8.0, 0.4)
	bob.tween_property($Sprite, "position:y", 0.0, 0.4)


func dim():
	modulate.a *= 0.5

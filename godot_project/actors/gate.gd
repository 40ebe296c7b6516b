extends Node3D
## Opens for good when the player reaches the lever on its far side.

var is_open := false


func _on_lever_body_entered(_player: Player) -> void:
	if not is_open:
		is_open = true
		var tween := create_tween()
		tween.tween_property($Lever/Handle, "rotation:z", -0.7, 0.2)
		tween.tween_property($Bars, "position:y", -2.4, 0.7)

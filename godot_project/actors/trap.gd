extends Area3D
## Springs once.

var is_armed := true


func _on_body_entered(player: Player) -> void:
	if is_armed:
		is_armed = false
		create_tween().tween_property($Spikes, "position:y", 0.3, 0.08)
		player.hurt(1)

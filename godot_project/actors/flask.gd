extends Area3D


func _on_body_entered(player: Player) -> void:
	player.max_flasks += 1
	player.flasks += 1
	queue_free()

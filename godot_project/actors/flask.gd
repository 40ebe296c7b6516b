extends Area3D


func _on_body_entered(_player: Player) -> void:
	Flasks.add_one()
	queue_free()

extends StaticBody3D

const REMAINS := preload("res://actors/remains.tscn")


func hit_from(_source: Vector3) -> void:
	var remains: Node3D = REMAINS.instantiate()
	remains.position = position
	add_sibling(remains)
	queue_free()

extends StaticBody3D

var is_open := false


func open() -> void:
	is_open = true
	$Shape.disabled = true
	$Mesh.position.y = -2


func save() -> Dictionary:
	return {
		"filename": scene_file_path,
		"parent": get_parent().get_path(),
		"pos_x": position.x,
		"pos_y": position.y,
		"pos_z": position.z,
		"is_open": is_open,
	}

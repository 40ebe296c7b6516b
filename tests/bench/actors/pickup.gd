extends Area3D

var item := "key"
var amount := 1


func save() -> Dictionary:
	return {
		"filename": scene_file_path,
		"parent": get_parent().get_path(),
		"pos_x": position.x,
		"pos_y": position.y,
		"pos_z": position.z,
		"item": item,
		"amount": amount,
	}

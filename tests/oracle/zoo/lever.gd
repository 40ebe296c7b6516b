extends Node3D

signal pulled

@export var door: Node3D

var pulls := 0


func pull():
	pulls += 1
	$Handle.rotation_degrees.x += 30
	pulled.emit()

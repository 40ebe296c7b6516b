extends "test_respawn.gd"


func _init():
	flat = true

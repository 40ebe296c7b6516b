extends "test_hazards.gd"


func _init():
	flat = true

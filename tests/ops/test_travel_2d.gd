extends "test_travel.gd"


func _init():
	flat = true

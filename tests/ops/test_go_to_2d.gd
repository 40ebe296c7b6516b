extends "test_go_to.gd"


func _init():
	flat = true

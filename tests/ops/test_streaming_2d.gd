extends "test_streaming.gd"


func _init():
	flat = true

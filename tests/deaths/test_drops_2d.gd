extends "test_drops.gd"


func _init():
	flat = true

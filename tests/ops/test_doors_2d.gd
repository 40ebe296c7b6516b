extends "test_doors.gd"


func _init():
	flat = true

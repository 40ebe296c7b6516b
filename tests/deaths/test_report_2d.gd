extends "test_report.gd"


func _init():
	flat = true

extends "walker.gd"

var orders: Array[StringName] = [&"hold"]


func rally():
	orders.push_front(&"charge")
	speed *= 1.5
	%Banner.visible = not %Banner.visible

extends Node2D

var hue := 0.0
var trail := Line2D.new()


func _ready():
	add_child(trail)


func drift():
	hue += 0.1
	trail.add_point(Vector2(hue, 1))

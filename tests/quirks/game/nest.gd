extends Node2D

var egg: Node2D
var items := []


func _ready():
	egg = Node2D.new()
	add_child(egg)

extends Node2D


func _ready():
	await get_tree().physics_frame
	await get_tree().physics_frame
	for index in 2:
		var cup: Node2D = load("res://cup.tscn").instantiate()
		cup.position.x = index
		add_child(cup)

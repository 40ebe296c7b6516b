extends Node2D

var whole := true


func smash():
	whole = false
	remove_from_group("liftable")
	if has_node("Sprite"):
		$Sprite.queue_free()

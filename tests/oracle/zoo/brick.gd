extends StaticBody2D

var cracked := false


func smash():
	cracked = true
	$Sprite.hide()
	await _a_moment()
	queue_free()


## Godot leaks a timer that is made in the awaiting function, if that function's node is freed.
func _a_moment() -> Signal:
	return get_tree().create_timer(0.2).timeout

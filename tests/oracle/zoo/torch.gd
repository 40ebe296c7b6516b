extends Node2D

var lit := true:
	set(value):
		lit = value
		if is_node_ready():
			$Light.enabled = value
			$Flame.emitting = value
			$Smoke.emitting = value
			$Crackle.playing = value


func toggle():
	lit = not lit


func tint():
	$Light.color = Color.CYAN
	$Smoke.process_material.gravity.y -= 10
	$Flame.color_ramp.add_point(randf(), Color.BLUE)


func muffle():
	$Crackle.stream_paused = true

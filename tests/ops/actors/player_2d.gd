extends CharacterBody2D

var health := 100
var coins := 0
var fall_speed := 0.0


func _physics_process(delta):
	fall_speed += 25.0 * delta
	velocity.y = fall_speed * 32
	move_and_slide()
	if is_on_floor():
		fall_speed = 0.0

extends CharacterBody3D

var stamina := 3

@onready var playback: AnimationNodeStateMachinePlayback = $Tree["parameters/playback"]


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	move_and_slide()


func run():
	velocity.x = 1.0
	rotate_y(0.7)
	playback.travel("run")


func attack():
	stamina -= 1
	$Tree["parameters/conditions/rested"] = false
	$Tree["parameters/conditions/attacking"] = true


func recover():
	$Tree["parameters/conditions/attacking"] = false
	$Tree["parameters/conditions/rested"] = true


func die():
	playback.travel("die")
	collision_layer = 0
	axis_lock_linear_x = true

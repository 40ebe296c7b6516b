class_name Runner
extends CharacterBody2D
## The player in 2D. WSRF takes it for the same actor as in 3D, so `embers` come along.

const SPEED := 320.0
const JUMP_SPEED := 720.0
const GRAVITY := 1900.0

var health := Player.MAX_HEALTH
var embers := 0

@onready var body: Node2D = $Body


func _physics_process(delta: float) -> void:
	if health <= 0:
		return
	velocity.x = move_toward(velocity.x, Input.get_axis("left", "right") * SPEED, 3000 * delta)
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if velocity.x:
		body.scale.x = signf(velocity.x)
	if position.y > 400:
		die()


func die() -> void:
	if health > 0:
		health = 0
		body.rotation = PI / 2
		WSRF.respawn()

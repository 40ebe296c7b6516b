class_name Runner
extends CharacterBody2D
## The player in 2D. WSRF takes it for the same actor as in 3D, so its variables come along.

const SPEED := 320.0
const JUMP_SPEED := 720.0
const GRAVITY := 1900.0

var max_health := 5
var health := max_health
var max_flasks := 2
var flasks := max_flasks
var embers := 0

@onready var body: Node2D = $Body


func _ready() -> void:
	WSRF.player_died.connect(set_physics_process.bind(false).unbind(1))


func _physics_process(delta: float) -> void:
	velocity.x = move_toward(velocity.x, Input.get_axis("left", "right") * SPEED, 3000 * delta)
	velocity.y += GRAVITY * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if velocity.x:
		body.scale.x = signf(velocity.x)

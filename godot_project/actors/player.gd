class_name Player
extends CharacterBody3D
## Its StateComponent revives it at a respawn, and keeps `embers`.

const MAX_HEALTH := 5
const SPEED := 6.0

var health := MAX_HEALTH
var embers := 0

@onready var body: Node3D = $Body
@onready var grace: Timer = $Grace
@onready var swing: AnimationPlayer = $Swing
@onready var reach: Area3D = $Reach


func _physics_process(delta: float) -> void:
	var wish := Input.get_vector("left", "right", "up", "down") if health > 0 else Vector2.ZERO
	velocity = velocity.move_toward(Vector3(wish.x * SPEED, velocity.y, wish.y * SPEED), 60 * delta)
	velocity += get_gravity() * delta
	move_and_slide()
	if wish:
		body.rotation.y = lerp_angle(body.rotation.y, atan2(-wish.x, -wish.y), 15 * delta)
	body.rotation.x = lerpf(body.rotation.x, 0.0 if health > 0 else PI / 2, 12 * delta)
	body.visible = health <= 0 or fmod(grace.time_left, 0.16) < 0.1
	if position.y < -2:
		hurt(MAX_HEALTH)


func _unhandled_input(event: InputEvent) -> void:
	if health <= 0:
		return
	if event.is_action_pressed("attack") and not swing.is_playing():
		swing.play("swing")
		for target: Node3D in reach.get_overlapping_bodies():
			target.call("hit_from", global_position)
	elif event.is_action_pressed("drink") and Flasks.full > 0 and health < MAX_HEALTH:
		Flasks.full -= 1
		health = mini(health + 3, MAX_HEALTH)


func hurt(amount: int) -> void:
	if health <= 0 or not grace.is_stopped() or WSRF.is_busy():
		return
	health -= amount
	grace.start()
	if health <= 0:
		WSRF.respawn()  # was: get_tree().reload_current_scene()

class_name Player
extends CharacterBody3D
## It calls nothing of WSRF. Its component says when it dies, and what it keeps, refills and drops.

const SPEED := 6.0

var max_health := 5
var health := max_health
var max_flasks := 2
var flasks := max_flasks
var embers := 0

@onready var body: Node3D = $Body
@onready var grace: Timer = $Grace
@onready var swing: AnimationPlayer = $Swing
@onready var reach: Area3D = $Reach


static func find(from: Node) -> Player:
	return from.get_tree().get_first_node_in_group("player") as Player


func _physics_process(delta: float) -> void:
	var wish := Input.get_vector("left", "right", "up", "down") if health > 0 else Vector2.ZERO
	velocity = velocity.move_toward(Vector3(wish.x * SPEED, velocity.y, wish.y * SPEED), 60 * delta)
	velocity += get_gravity() * delta
	move_and_slide()
	if wish:
		body.rotation.y = lerp_angle(body.rotation.y, atan2(-wish.x, -wish.y), 15 * delta)
	body.rotation.x = lerpf(body.rotation.x, 0.0 if health > 0 else PI / 2, 12 * delta)
	body.visible = health <= 0 or fmod(grace.time_left, 0.16) < 0.1


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("attack") and health > 0 and not swing.is_playing():
		swing.play("swing")
		for target: Node3D in reach.get_overlapping_bodies():
			target.call("hit_from", global_position)
	elif event.is_action_pressed("drink") and health > 0 and flasks > 0 and health < max_health:
		flasks -= 1
		health = mini(health + 3, max_health)


func hurt(amount: int) -> void:
	if health > 0 and grace.is_stopped():
		health -= amount
		grace.start()

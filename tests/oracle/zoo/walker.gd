extends CharacterBody2D

signal died
signal health_changed(health)

@export var speed := 40.0
@export var max_health := 3

var direction := 1
var health := 0:
	set(value):
		health = value
		health_changed.emit(value)

@onready var sprite: AnimatedSprite2D = $LoopedSprite


func _ready():
	health = max_health
	sprite.play("walk")


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if not $Ledge.is_colliding():
		direction = -direction
	velocity.x = direction * speed
	sprite.flip_h = direction < 0
	move_and_slide()


func jump():
	velocity.y = -200


func hit():
	health -= 1
	sprite.modulate = Color.RED
	create_tween().tween_property(sprite, "modulate", Color.WHITE, 0.3)
	if health <= 0:
		die()


func die():
	died.emit()
	set_physics_process(false)
	$Shape.set_deferred("disabled", true)
	sprite.play("die")
	if not sprite.animation_finished.is_connected(queue_free):
		sprite.animation_finished.connect(queue_free)

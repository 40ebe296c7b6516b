extends CharacterBody3D
## Chases the player, winds up, and strikes the ground. The boss is the same, with other numbers.

signal defeated

@export var health := 2
@export var speed := 2.6
@export var sight := 6.5
@export var reach := 1.7
@export var damage := 1
@export var bounty := 1
@export var death_seconds := 0.2

@onready var body: Node3D = $Body
@onready var warning: Node3D = $Warning
@onready var wind_up: Timer = $WindUp


func _ready() -> void:
	health *= WSRF.cycle + 1


func _physics_process(delta: float) -> void:
	var wish := Vector3.ZERO
	var offset := Player.find(self).global_position - global_position
	if wind_up.is_stopped() and offset.length() < reach * 0.8:
		wind_up.start()
	elif wind_up.is_stopped() and offset.length() < sight:
		wish = offset.normalized() * speed
		body.rotation.y = atan2(-offset.x, -offset.z)
	velocity = velocity.move_toward(Vector3(wish.x, velocity.y, wish.z), 25 * delta)
	velocity += get_gravity() * delta
	move_and_slide()
	warning.visible = not wind_up.is_stopped()
	warning.scale = Vector3.ONE * reach * (1.0 - 0.9 * wind_up.time_left / wind_up.wait_time)
	if position.y < -2:
		queue_free()


func hit_from(source: Vector3) -> void:
	health -= 1
	velocity = source.direction_to(global_position) * 7
	create_tween().tween_property(body, "scale", Vector3.ONE, 0.2).from(Vector3(1.3, 0.7, 1.3))
	if health == 0:
		Player.find(self).embers += bounty
		defeated.emit()
		warning.hide()
		process_mode = PROCESS_MODE_DISABLED
		var fall := create_tween().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
		fall.tween_property(body, "rotation:x", PI / 2, death_seconds)
		await fall.finished
		queue_free()


func _on_wind_up_timeout() -> void:
	if global_position.distance_to(Player.find(self).global_position) < reach:
		Player.find(self).hurt(damage)

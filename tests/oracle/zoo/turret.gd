extends Node2D

var ammo := 5
var can_shoot := true
var rng := RandomNumberGenerator.new()


func _ready():
	rng.seed = 7
	$Cooldown.timeout.connect(func(): can_shoot = true)


func shoot():
	if not can_shoot:
		return
	can_shoot = false
	ammo -= 1
	$Barrel.rotation = rng.randf_range(-1, 1)
	$Barrel/Laser.add_point(Vector2(rng.randi_range(10, 90), 0))
	$Cooldown.start(rng.randf_range(0.1, 0.6))


func jam():
	$Cooldown.paused = not $Cooldown.paused


func power_down():
	$Scan.stop()

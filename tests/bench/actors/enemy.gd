extends CharacterBody3D

@export var speed := 3.0
@export var damage := 10
@export var sight := 12.0
@export var title := "Hollow"

var mood := 0
var alert := false
var cooldown := 0.0
var loot := ["coin"]
var target: Node3D

@onready var home := position


## The hand-written rival of a reset.
func reset() -> void:
	position = home
	rotation = Vector3.ZERO
	velocity = Vector3.ZERO
	mood = 0
	alert = false
	cooldown = 0.0
	loot = ["coin"]
	target = null
	$Health.current = 100
	$Timer.stop()


## The rival of a save, after "Saving games" in Godot's manual. It leaves out what can't change.
func save() -> Dictionary:
	return {
		"filename": scene_file_path,
		"parent": get_parent().get_path(),
		"pos_x": position.x,
		"pos_y": position.y,
		"pos_z": position.z,
		"health": $Health.current,
		"mood": mood,
		"alert": alert,
		"cooldown": cooldown,
		"loot": loot,
	}

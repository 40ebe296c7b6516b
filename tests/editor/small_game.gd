@tool
extends RefCounted
## A 2D game that knows nothing of WSRF, as text files: one level with a knight, a slime and more.

const SCRIPTS := {
	knight =
	"""
	extends CharacterBody2D
	signal health_changed(health)
	var max_health := 3
	var health := 3
	var coins := 0
	func _physics_process(_delta):
		velocity.x = Input.get_axis("ui_left", "ui_right") * 100
		move_and_slide()
	func hurt():
		health -= 1
		health_changed.emit(health)
		if health <= 0:
			die()
	func die():
		get_tree().reload_current_scene()
	""",
	slime =
	"""
	extends CharacterBody2D
	var health := 2
	func _physics_process(_delta):
		velocity.x = -20
		move_and_slide()
	func take_damage(amount):
		health -= amount
		if health <= 0:
			queue_free()
	""",
	coin =
	"""
	extends Area2D
	func _ready():
		body_entered.connect(_on_body_entered)
	func _on_body_entered(body):
		body.coins += 1
		queue_free()
	""",
	bonfire =
	"""
	extends Area2D
	func _unhandled_input(event):
		if event.is_action_pressed("interact") and has_overlapping_bodies():
			get_overlapping_bodies()[0].spawn_point = global_position
	""",
}


## Writes it into a folder, and returns the level's path.
static func write(test, folder: String) -> String:
	var resources := ""
	var nodes := ""
	for name in SCRIPTS:
		var source: String = SCRIPTS[name].dedent().strip_edges() + "\n"
		var type := source.get_slice("\n", 0).trim_prefix("extends ")
		var groups := ' groups=["player"]' if name == &"knight" else ""
		var scene := '[gd_scene format=3]\n\n[ext_resource type="Script" path="%s" id="1"]\n\n'
		scene += '[node name="%s" type="%s"%s]\nscript = ExtResource("1")\n'
		var script = test.write_file(folder + name + ".gd", source)
		var path = test.write_file(
			folder + name + ".tscn", scene % [script, name.capitalize(), type, groups]
		)
		resources += '[ext_resource type="PackedScene" path="%s" id="%s"]\n' % [path, name]
		nodes += (
			'\n[node name="%s" parent="." instance=ExtResource("%s")]\n' % [name.capitalize(), name]
		)
	var level := '[gd_scene format=3]\n\n%s\n[node name="Cave" type="Node2D"]\n%s'
	return test.write_file(folder + "cave.tscn", level % [resources, nodes])

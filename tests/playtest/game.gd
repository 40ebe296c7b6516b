@tool
extends "../editor/base.gd"
## A small 2D game, and the parts with which faults are planted in it.

const PLAYTEST := ["-s", "addons/wsrf/editor/playtest.gd", "--"]
const HERO := """
	extends CharacterBody2D
	var health := 3
	var coins := 0
	var keys := 0
	func _physics_process(_delta):
		var is_held = get_parent().get("is_over")
		velocity.x = 0.0 if is_held else Input.get_axis("ui_left", "ui_right") * 200
		move_and_slide()
	func take_damage(amount: int):
		health -= amount
	"""
const FOE := """
	extends CharacterBody2D
	var hp := 3
	func take_damage(amount: int):
		hp -= amount
		if hp <= 0:
			queue_free()
	"""
const PICKUP := """
	extends Area2D
	func _ready():
		body_entered.connect(_on_body_entered)
	func _on_body_entered(body):
		body.%s += 1
		queue_free()
	"""
const SWITCH := """
	extends Area2D
	func _ready():
		body_entered.connect(_on_body_entered)
	func _on_body_entered(_body):
	"""

var _places := 0


## An instance of a new scene, away from all others. A preset of -1 leaves it unmarked.
func thing(name, source, preset := -1, values := {}, children := []):
	var code = script(name.to_snake_case(), source)
	var root = block_2d(
		name, Vector2(16, 16), Vector2.ZERO, Color.GRAY, code.get_instance_base_type()
	)
	root.set_script(code)
	if root is not Area2D:
		root.collision_layer = 2 if preset != StateComponent.PRESET_PLAYER else 1
	for child in children:
		root.add_child(child)
	if preset >= 0:
		root.add_child(state({behavior_preset = preset}.merged(values)))
	scene(name.to_snake_case(), root)
	return another(name, name)


func another(of, name):
	_places += 1
	var node = load(game + of.to_snake_case() + ".tscn").instantiate(
		(
			PackedScene.GEN_EDIT_STATE_INSTANCE
			if Engine.is_editor_hint()
			else PackedScene.GEN_EDIT_STATE_DISABLED
		)
	)
	node.name = name
	node.position = Vector2(100 * _places, 200)
	return node


func hero(values := {}):
	var usual = {
		dies_when = "health <= 0",
		persistent_properties = ["coins"],
		refilled_properties = ["health"]
	}
	var node = thing("Hero", HERO, StateComponent.PRESET_PLAYER, usual.merged(values, true))
	node.position = Vector2.ZERO
	return node


func bonfire():
	var site = make("RestSite", "RestSite", [], {activation_mode = RestSite.ACTIVATION_MANUAL})
	site.discovery_mode = RestSite.DISCOVERY_MANUAL
	var component = state({behavior_preset = StateComponent.PRESET_PERMANENT_SHORTCUT})
	return make("Node2D", "Bonfire", [component, site], {position = Vector2(0, -100)})


func level(name, children, source := ""):
	var root = make("Node2D", name.to_pascal_case(), children)
	if source:
		root.set_script(script(name, source))
	return scene(name, root)


## Runs the command line, and returns its findings as "code node", sorted, and each one's row.
func playtest(arguments, exit_code):
	var process = start_godot("res://", PLAYTEST + ["--json"] + arguments)
	assert_eq(await process.finished(), exit_code, process.output + process.errors)
	assert_eq(process.errors, "")
	var found := {}
	for row in JSON.parse_string(process.output):
		assert_false("%s %s" % [row.code, row.node] in found, str(row))
		found["%s %s" % [row.code, row.node]] = row
	found.sort()
	return found

extends WSRFTest
## Writes small scenes and scripts as a game would have them, and plays them.

const ENEMY := StateComponent.PRESET_ENEMY
const BOSS := StateComponent.PRESET_BOSS
const PROP := StateComponent.PRESET_BREAKABLE_PROP
const SHORTCUT := StateComponent.PRESET_PERMANENT_SHORTCUT
const PICKUP := StateComponent.PRESET_UNIQUE_PICKUP
const TRAP := StateComponent.PRESET_TRAP

const FIGHTER := """
	signal died
	@export var max_health := 3
	@onready var health := max_health
	func kill():
		died.emit()
		queue_free()
"""


func unique(extension := "") -> String:
	return "%x%s" % [ResourceUID.create_id() & 0xffffffff, extension]


func script(source: String, base := "RefCounted") -> GDScript:
	var header := "" if source.strip_edges().begins_with("extends") else "extends %s\n" % base
	return load(write_file("res://made/" + unique(".gd"), header + source.dedent()))


## Among the values, `script` is source text without its `extends`.
func make(type: String, title: String, values := {}, children := []) -> Node:
	return _dress(ClassDB.instantiate(type), title, values, children)


func instance(path: String, title: String, values := {}, children := []) -> Node:
	return _dress(load(path).instantiate(edit_state()), title, values, children)


func state(preset: int, values := {}) -> StateComponent:
	return make(
		"StateComponent",
		"State",
		{behavior_preset = preset, stable_id = unique()}.merged(values, true)
	)


## A `Node2D` actor. It has the `FIGHTER` script unless it is given another.
func actor(title: String, preset: int, values := {}, children := [], setup := {}) -> Node:
	return make(
		"Node2D", title, values.merged({script = FIGHTER}), children + [state(preset, setup)]
	)


func scene(root: Node) -> String:
	return write_scene("res://made/" + unique(".tscn"), root)


func level(children: Array, values := {}) -> String:
	return scene(make("Node2D", "Level", values, children))


func play(children: Array, values := {}) -> Node:
	return await open_scene(level(children, values))


func here(path := ".") -> Node:
	return get_tree().current_scene.get_node_or_null(path)


func id_of(path: String) -> String:
	return here(path + "/State").get_scoped_id()


func names(parent: Node) -> Array:
	return parent.get_children().map(func(child): return str(child.name))


func kill(path: String) -> void:
	here(path).queue_free()
	await frames(2)


func rest(region := "*", force := false) -> WSRFResetReport:
	var result = await WSRF.reset_region(region, WSRF.REASON_REST, force).wait()
	return result.reset_report


func counts(report: WSRFResetReport) -> Array:
	return [report.restored, report.recreated, report.removed, report.skipped]


func leave() -> void:
	await open_scene("res://runner/empty.tscn")


func leave_and_return() -> void:
	var path := here().scene_file_path
	await leave()
	await open_scene(path)


func save() -> void:
	var result = await WSRF.quick_save().wait()
	assert_true(result.ok, result.message)


func load_save() -> void:
	var result = await WSRF.quick_load().wait()
	assert_eq(
		result.status, WSRFResult.STATUS_SUCCEEDED, "%s %s" % [result.message, result.warnings]
	)


## Saves, and gives what the expressions are in a new process that has loaded and opened the level.
func after_restart(path: String, expressions: Array) -> Array:
	await save()
	return await in_new_process("_continue_in", [path, expressions])


func _continue_in(path: String, expressions: Array) -> Array:
	await load_save()
	await open_scene(path)
	var values := []
	for text in expressions:
		var expression := Expression.new()
		expression.parse(text)
		values.append(expression.execute([], here()))
	return values


func animation(length: float, tracks: Dictionary, loops := false) -> Animation:
	var made := Animation.new()
	made.length = length
	made.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	for path: String in tracks:
		var track := made.add_track(Animation.TYPE_VALUE if ":" in path else Animation.TYPE_METHOD)
		made.track_set_path(track, path)
		for time in tracks[path]:
			made.track_insert_key(track, time, tracks[path][time])
	return made


func animator(animations: Dictionary, autoplay := "") -> AnimationPlayer:
	var player := make("AnimationPlayer", "Animator", {autoplay = autoplay})
	var library := AnimationLibrary.new()
	for title in animations:
		library.add_animation(title, animations[title])
	player.add_animation_library("", library)
	return player


func box(size := Vector2(20, 20)) -> CollisionShape2D:
	var shape := RectangleShape2D.new()
	shape.size = size
	return make("CollisionShape2D", "Shape", {shape = shape})


func _dress(node: Node, title: String, values: Dictionary, children: Array) -> Node:
	node.name = title
	if values.get("script"):
		node.set_script(script(values.script, node.get_class()))
	for key in values:
		if key != "script":
			node.set(key, values[key])
	for child in children:
		node.add_child(child)
	return node

extends RefCounted
## Plays the zoo at random: the actors' own methods, and what any other script might do to them.

## Changing these blindly makes the engine complain or leak, or is no part of playing.
const HANDS_OFF := [
	"process_thread*",
	"unique_name_in_owner",
	"resource_*",
	"rotation_edit_mode",
	"layout_mode",
	"anchor*",
	"draw_pass*",
	"custom_solver_bias",
	"bake_navigation",
	"wind_*",
	"all_tabs_in_front",
	"use_external_skeleton",
	"parameters/conditions/*",
	"joint_*",
]

## What was done, for the message of a failure.
var story: PackedStringArray = []
## Whether to add nodes, tweens and lambdas, which a record does not hold.
var adds_things := true

var _level: Node
var _random := RandomNumberGenerator.new()


func _init(level: Node, number: int) -> void:
	_level = level
	_random.seed = number
	seed(number)


static func actors_of(level: Node) -> Array:
	var components := level.find_children("*", "StateComponent", true, false)
	return components.map(func(component): return component.get_parent())


## Ends at the start of a frame.
func play(turns: int) -> void:
	for _turn in turns:
		for _deed in 5:
			_do(_pick([_act, _act, _act, _act, _tweak, _tweak, _label, _switch, _add]))
		if _random.randf() < 0.3:
			_do(_pick([_kill, _carry]))
		for _frame in _random.randi_range(1, 4):
			await _level.get_tree().process_frame


## Takes nodes that the scripts rely on, so the level can't be run afterwards.
func maim() -> void:
	for _deed in 4:
		_do(_pick([_lose, _lose, _move, _kill] + ([_rename, _reorder] if adds_things else [])))


func _do(deed: Callable) -> void:
	var actor: Node = _pick(actors_of(_level))
	if not actor.is_queued_for_deletion():
		story.append("%s%s" % [actor.name, deed.get_method()])
		deed.call(actor)


func _tell(detail) -> void:
	story[-1] += " %s" % [detail]


func _pick(choices: Array):
	return choices[_random.randi() % choices.size()] if choices else null


## The actor and its own nodes.
func _parts(node: Node) -> Array:
	var parts := [node]
	for child in node.get_children():
		if child is not StateComponent and not child.has_node("StateComponent"):
			parts += _parts(child)
	return parts


func _act(actor: Node) -> void:
	# What a state machine is told before its first frame counts as its start.
	if "playback" in actor and not actor.playback.is_playing():
		return
	var is_verb := func(method): return method.args.is_empty() and method.name[0] not in "_@"
	var verb: String = _pick(actor.get_script().get_script_method_list().filter(is_verb)).name
	_tell(verb)
	actor.call(verb)


func _tweak(actor: Node) -> void:
	var object: Object = _pick(_parts(actor))
	var is_placed_by_parent := _is_tab(object) or object is PhysicalBone3D
	_tell(object.name)
	var owned := _stored(object).map(func(property): return object.get(property.name))
	owned = owned.filter(is_instance_valid)
	owned = owned.filter(func(value): return value is Resource and value.resource_local_to_scene)
	object = _pick(owned + [object])
	var property = _pick(_stored(object).filter(func(each): return _other(object, each) != null))
	if property and not (property.name == "top_level" and is_placed_by_parent):
		_tell(property.name)
		object.set(property.name, _other(object, property))
		# A container doesn't notice this by itself, and would be compared with its old layout.
		if property.name == "top_level" and object.get_parent() is Container:
			object.get_parent().update_minimum_size()
			object.get_parent().queue_sort()


## The engine can't list the properties of a TabContainer that has lost a tab in such ways.
func _is_tab(node: Node) -> bool:
	return node.get_parent() is TabContainer


func _stored(object: Object) -> Array:
	var is_fair := func(property):
		var is_off: bool = HANDS_OFF.any(func(pattern): return property.name.match(pattern))
		return property.usage & PROPERTY_USAGE_STORAGE and not is_off
	return object.get_property_list().filter(is_fair)


## Another value that the property could have, or null.
func _other(object: Object, property: Dictionary):
	var value = object.get(property.name)
	var other = null
	match typeof(value):
		TYPE_BOOL:
			other = not value
		TYPE_INT when property.hint == PROPERTY_HINT_ENUM and ":" not in property.hint_string:
			other = (value + 1) % property.hint_string.split(",").size()
		TYPE_INT when "layer" in property.name or "mask" in property.name:
			other = value ^ 2
		TYPE_FLOAT:
			other = value * 0.75 if value else 0.25
		TYPE_VECTOR2, TYPE_VECTOR3:
			other = value * 1.25
		TYPE_TRANSFORM3D:
			other = value.rotated_local(Vector3.UP, 1.0).translated(Vector3(0.5, 0.25, 0))
		TYPE_COLOR:
			other = value.inverted()
	return other


func _label(actor: Node) -> void:
	var node: Node = _pick(_parts(actor))
	for group in ["marked", "enemies"]:
		if node.is_in_group(group):
			node.remove_from_group(group)
		else:
			node.add_to_group(group)
	node.set_meta(_pick(["town", "curse"]), _pick([null, 1, [2.0], "three"]))


func _switch(actor: Node) -> void:
	actor.set_process(false)
	actor.set_physics_process(false)
	var wired: Node = _pick(_parts(actor))
	for connection in wired.get_incoming_connections():
		var is_inside: bool = connection.signal.get_object() in _parts(actor)
		if is_inside and not connection.callable.is_custom():
			_tell(connection.signal.get_name())
			connection.signal.disconnect(connection.callable)


func _add(actor: Node) -> void:
	if adds_things:
		var node: Node = _pick(_parts(actor))
		_tell(node.name)
		node.add_child(Timer.new())
		if node is Node2D:
			node.create_tween().tween_property(node, "modulate", Color.BLUE, 2.0)
			node.get_tree().create_timer(_random.randf() * 2).timeout.connect(node.hide)


func _kill(actor: Node) -> void:
	if _random.randf() < 0.5:
		actor.queue_free()
	else:
		actor.free()


func _carry(actor: Node) -> void:
	actor.reparent(_level.get_node("Deep/Hands" if actor is Node3D else "Flat/Hands"))


func _lose(actor: Node) -> void:
	var node = _pick(_parts(actor).slice(1))
	if node and not _is_tab(node):
		_tell(node.name)
		node.free()


func _move(actor: Node) -> void:
	var is_deep := func(part):
		var needs_its_parent: bool = part is Control or part is PhysicalBone3D
		return actor.is_ancestor_of(part.get_parent()) and not needs_its_parent
	var node = _pick(_parts(actor).filter(is_deep))
	if node:
		_tell(node.name)
		node.reparent(actor)


func _rename(actor: Node) -> void:
	var node = _pick(_parts(actor).filter(func(part): return not part.name.begins_with("@")))
	_tell(node.name)
	node.name = "Renamed"


func _reorder(actor: Node) -> void:
	actor.move_child(actor.get_child(0), -1)

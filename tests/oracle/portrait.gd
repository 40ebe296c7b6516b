extends RefCounted
## All that a script can see of a level, as plain values under keys such as
## `Flat/Crate<RigidBody2D>.mass`. It knows nothing of how WSRF captures.

const TOLERANCE := 0.001

## What scenes don't store, by the methods and properties that show it.
const LIVE := {
	"Node":
	"is_processing is_physics_processing is_processing_input is_processing_unhandled_input owner",
	"Node2D": "global_position",
	"Node3D": "global_position rotation scale",
	"Control": "size position",
	"CharacterBody2D": "velocity is_on_floor is_on_wall get_real_velocity",
	"CharacterBody3D": "velocity is_on_floor is_on_wall get_real_velocity",
	"PhysicalBone3D": "is_simulating_physics",
	"NativeFoe": "unexported get_anger",
	"RayCast2D": "is_colliding",
	"Timer": "time_left paused",
	"AudioStreamPlayer": "playing stream_paused",
	"AudioStreamPlayer2D": "playing stream_paused",
	"AudioStreamPlayer3D": "playing stream_paused",
	"AnimatedSprite2D": "is_playing get_playing_speed",
	"AnimatedSprite3D": "is_playing get_playing_speed",
	"AnimationPlayer":
	"is_playing current_animation assigned_animation get_playing_speed get_queue",
	"AnimationNodeStateMachinePlayback":
	"is_playing get_current_node get_fading_from_node get_travel_path get_current_play_position",
	"NavigationAgent2D": "target_position is_target_reached",
	"NavigationAgent3D": "target_position is_target_reached",
	"ItemList": "get_selected_items",
	"RichTextLabel": "get_parsed_text",
	"Tween": "is_running get_total_elapsed_time",
	"RandomNumberGenerator": "state",
}

## What an AnimationTree works out in each frame, and the requests that it has yet to take up.
const TREE_PROGRESS := [
	"*.playback.*",
	"*<AnimationTree>.parameters/*current_*",
	"*<AnimationTree>.parameters/*prev_*",
	"*<AnimationTree>.parameters/*request",
	"*<AnimationTree>.parameters/*active",
	"*<AnimationTree>.parameters/*_remaining",
]

## The controls that start out hidden in a container, which lays them out only once they are shown.
const HIDDEN_LAYOUT := [
	"*/Tabs/Two<Control>.*position",
	"*/Tabs/Two<Control>.size",
	"*/Box/Status<Label>.size",
]

var values := {}

var _level: Node
## The key under which each object was first met, so that sharing and cycles are compared too.
var _met := {}
## Likewise each collection, with its key.
var _collections := []


func _init(level: Node) -> void:
	_level = level
	_add_node(level)


## One line for each value that differs, but for the keys that match a pattern of `excused`.
func differences(expected, excused := []) -> PackedStringArray:
	var lines: PackedStringArray = []
	for key: String in values.merged(expected.values):
		var found = values.get(key, "nothing")
		var wanted = expected.values.get(key, "nothing")
		if _same(found, wanted) or excused.any(func(pattern): return key.match(pattern)):
			continue
		# A missing node shows among its parent's children.
		var node := key.get_slice(">", 0) + ">.children"
		if node in values and node in expected.values:
			lines.append("%s is %s, not %s" % [key, _short(found), _short(wanted)])
	return lines


func _add_node(node: Node) -> void:
	var key := "%s<%s>" % [_name(node), node.get_class()]
	var groups := node.get_groups().map(str).filter(func(group): return not group.begins_with("_"))
	groups.sort()
	values[key + ".groups"] = str(groups)
	var children := node.get_children().filter(func(child): return child is not StateComponent)
	values[key + ".children"] = str(children.map(_step))
	values[key + ".scene"] = node.scene_file_path
	_add_object(key, node)
	_add_connections(key, node)
	if node is AnimationPlayer and node.is_playing():
		values[key + ".position"] = node.current_animation_position
	if node is PhysicsBody2D:
		var state := PhysicsServer2D.BODY_STATE_TRANSFORM
		values[key + ".in_physics"] = PhysicsServer2D.body_get_state(node.get_rid(), state)
	if node is PhysicsBody3D:
		var state := PhysicsServer3D.BODY_STATE_TRANSFORM
		values[key + ".in_physics"] = PhysicsServer3D.body_get_state(node.get_rid(), state).origin
	if node.get_script() and node.get_script() is not GDScript:
		values[key + ".anger"] = node.anger
	var ordinary := node.get_children()
	for child in node.get_children(true):
		if child in ordinary or child.get_script():
			_add_node(child)


func _add_object(key: String, object: Object) -> void:
	var properties := object.get_property_list()
	# An instance may hide some of its variables.
	if object.has_method("_validate_property"):
		properties += object.get_script().get_script_property_list()
	for property in properties:
		var title: String = property.name
		var is_kept: int = (
			property.usage & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE)
		)
		if (is_kept or "parameters/" in title) and not _is_missing_pass(object, title):
			var is_cells: bool = title == "tile_map_data" or (object is GridMap and title == "data")
			_add(key + "." + title, _cells(object) if is_cells else object.get(title))
	for type: String in LIVE:
		if object.is_class(type):
			for title: String in LIVE[type].split(" "):
				var value = object.call(title) if object.has_method(title) else object.get(title)
				_add(key + "." + title, value)


## The engine lists a cell that was erased and put back last, so the cells are sorted.
static func _cells(map: Node) -> String:
	var places: Array = map.get_used_cells()
	places.sort()
	var getters := ["get_cell_source_id", "get_cell_atlas_coords", "get_cell_alternative_tile"]
	if map is GridMap:
		getters = ["get_cell_item", "get_cell_item_orientation"]
	var cells := places.map(func(at): return [at, getters.map(func(it): return map.call(it, at))])
	return str(cells)


## Reading one is an error.
static func _is_missing_pass(object: Object, title: String) -> bool:
	return title.begins_with("draw_pass_") and int(title) > object.draw_passes


func _add_connections(key: String, node: Object) -> void:
	var found := []
	for declared in node.get_signal_list():
		for connection in node.get_signal_connection_list(declared.name):
			var target = connection.callable.get_object()
			# The engine's own connections name a C++ method.
			if target is Node and (target.get_script() or not connection.callable.is_custom()):
				var text := str(connection.callable)
				if (
					"lambda" in text
					or "(rpc)" in text
					or target.has_method(text.get_slice("::", 1))
				):
					var binds = connection.callable.get_bound_arguments()
					found.append(str([declared.name, _name(target), text, binds]))
	found.sort()
	values[key + ".connections"] = str(found)


func _add(key: String, value) -> void:
	if (value is Array or value is Dictionary) and not value.is_empty():
		var at := _collections.find_custom(func(known): return is_same(known[0], value))
		if at >= 0:
			values[key] = "the same as " + _collections[at][1]
			return
		_collections.append([value, key])
	match typeof(value):
		TYPE_OBJECT:
			_add_reference(key, value)
		TYPE_ARRAY:
			values[key] = "%d of type %d" % [value.size(), value.get_typed_builtin()]
			for index in value.size():
				_add("%s[%d]" % [key, index], value[index])
		TYPE_DICTIONARY:
			values[key] = "%s of type %d" % [value.keys(), value.get_typed_key_builtin()]
			for entry in value:
				_add("%s[%s]" % [key, entry], value[entry])
		TYPE_CALLABLE:
			values[key] = "%s, valid: %s" % [value, value.is_valid()]
		_:
			values[key] = value.duplicate() if typeof(value) >= TYPE_PACKED_BYTE_ARRAY else value


func _add_reference(key: String, object) -> void:
	if not is_instance_valid(object):
		values[key] = null
	elif object is Node:
		values[key] = _name(object)
	elif object is Resource and object.resource_path and not object.resource_local_to_scene:
		values[key] = object.resource_path
	elif object is Script:
		values[key] = "an inner class"
	elif object in _met:
		values[key] = "the same as " + _met[object]
	else:
		_met[object] = key
		values[key] = object.get_class()
		_add_object(key, object)
		if object.get_script():
			_add_connections(key, object)


func _name(node: Node) -> String:
	if not _level.is_ancestor_of(node):
		return "the level" if node == _level else "a node outside"
	return (
		_step(node) if node.get_parent() == _level else _name(node.get_parent()) + "/" + _step(node)
	)


## The engine numbers the names that it makes up.
static func _step(node: Node) -> String:
	return "@" + node.get_class() if node.name.begins_with("@") else str(node.name)


static func _same(one, other) -> bool:
	if typeof(one) != typeof(other):
		return false
	match typeof(one):
		TYPE_FLOAT:
			return one == other or absf(one - other) < TOLERANCE
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_QUATERNION:
			return one == other or (one - other).length() < TOLERANCE
		TYPE_TRANSFORM2D, TYPE_BASIS:
			return range(3).all(func(column): return _same(one[column], other[column]))
		TYPE_TRANSFORM3D:
			return _same(one.basis, other.basis) and _same(one.origin, other.origin)
	return one == other


static func _short(value) -> String:
	return var_to_str(value).replace("\n", " ").left(240)

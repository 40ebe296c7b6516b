extends RefCounted
## All that a script can see of the game at one moment, as plain data. It knows nothing of how
## WSRF captures. `values` has a dictionary for each node's key, with paths such as `stats:health`.

const Census := preload("census.gd")

## These are no properties. Each has a space in its name, so that none can be taken for one.
const ALIVE := "is alive"
const CONSUMED := "is consumed"
const PROCESSES := "is processing"
const STATIC := "static "
## Their contents are bulk data or code, which a reset does not cover either.
const BULK: PackedStringArray = [
	"Texture",
	"Image",
	"ArrayMesh",
	"ImmediateMesh",
	"MultiMesh",
	"Animation",
	"AnimationLibrary",
	"AnimationNode",
	"AnimationNodeStateMachinePlayback",
	"SpriteFrames",
	"TileSet",
	"MeshLibrary",
	"Font",
	"Theme",
	"Skin",
	"AudioStream",
	"PackedScene",
	"Script",
	"Shader",
	"NavigationMesh",
	"NavigationPolygon",
	"ConcavePolygonShape3D",
	"HeightMapShape3D",
]
## The engine drives these, or they are no part of play.
const DRIVEN := (
	"^(script|seed|resource_.*|bones/.*|libraries.*|tile_map_data|layer_\\d+/tile_data|data"
	+ "|metadata/_.*|_import_path|editor_description|draw_pass_.*|emitting|parameters/.*"
	+ "|process_thread.*|frame_progress)$"
)
const LAID_OUT := "^(offset_|anchor_|layout_mode|anchors_preset|grow_)"
## Objects inside objects are followed this far, since a chain may be longer than the stack.
const DEPTH := 32

## The names of the properties for each class and script.
static var _layouts: Dictionary[Array, PackedStringArray] = {}
static var _driven := RegEx.create_from_string(DRIVEN)
static var _node := RegEx.create_from_string("<(#|/|level|player|>)")
static var _laid_out := RegEx.create_from_string(LAID_OUT)

var values: Dictionary = {}

var _census: Census
## The objects and collections that an autoload or the player holds, which are no actor's own.
var _common: Dictionary[Object, bool] = {}
var _common_collections := []
var _is_common := false
var _met: Dictionary[Object, bool] = {}
var _open := []
## What was read from each resource that scenes share.
var _shared: Dictionary[Object, Dictionary] = {}


## Of all the game, or of one actor.
static func take(census: Census, actor := "") -> Dictionary:
	return new(census, actor).values


func _init(census: Census, actor: String) -> void:
	_census = census
	var nodes := census.nodes()
	for key in nodes:
		var it: Dictionary = census.about[key]
		if actor and it.actor != actor:
			continue
		_is_common = it.autoload or it.actor == Census.PLAYER
		_met.clear()
		values[key] = _of_node(nodes[key], it)


## Whether two values are the same, but for what physics and rounding add.
static func is_alike(one: Variant, other: Variant, property := "") -> bool:
	if typeof(one) != typeof(other):
		return (
			one is float and other is int and one == other
			or one is int and other is float and one == other
		)
	if one == other:
		return true
	match typeof(one):
		TYPE_FLOAT:
			return absf(one - other) < 0.01 or is_nan(one) and is_nan(other)
		TYPE_VECTOR2:
			return one.distance_to(other) < (1.0 if property == "position" else 0.02)
		TYPE_VECTOR3, TYPE_QUATERNION:
			return (one - other).length() < 0.02
		TYPE_DICTIONARY:
			return differences(one, other).is_empty()
		TYPE_COLOR:
			return range(4).all(func(at: int) -> bool: return is_alike(one[at], other[at]))
		TYPE_BASIS, TYPE_TRANSFORM2D:
			return range(3).all(func(at: int) -> bool: return is_alike(one[at], other[at]))
		TYPE_TRANSFORM3D:
			return is_alike(one.basis, other.basis) and is_alike(one.origin, other.origin)
	return false


## Whether a value could be a count, a switch or a list of things owned, and names no node.
static func is_progress(value: Variant) -> bool:
	if value is Array or value is Dictionary:
		return not _node.search(str(value))
	return value is int or value is bool


## The properties in which two nodes' values differ.
static func differences(one: Dictionary, other: Dictionary) -> PackedStringArray:
	var found: PackedStringArray = []
	if one != other:
		for property: String in one.merged(other):
			# An object is read only where it is first met. Another object shows in its own path.
			if ":" in property and not (property in one and property in other):
				continue
			if not is_alike(one.get(property), other.get(property), property):
				found.append(property)
	return found


func _of_node(node: Node, it: Dictionary) -> Dictionary:
	var found := {}
	_read(node, "", found, 0)
	if node is Node3D:
		found.erase("transform")
		found.merge({position = node.position, basis = node.basis})
	elif node is TileMapLayer or node is GridMap:
		var cells: Array = node.call("get_used_cells")
		found["number of cells"] = cells.size()
	elif node is Timer and not node.one_shot:
		found["is stopped"] = node.is_stopped()
	if it.has_script:
		found[PROCESSES] = node.is_processing() or node.is_physics_processing()
	if it.get("policy") and it.actor != Census.PLAYER:
		found[ALIVE] = WSRF.find_actor(it.policy.id) != null
		found[CONSUMED] = WSRF.is_consumed(it.policy.id)
	return found


func _read(object: Object, prefix: String, found: Dictionary, depth: int) -> void:
	for property in _layout_of(object):
		var value: Variant = object.get(property.trim_prefix(STATIC))
		if typeof(value) < TYPE_RID:
			found[prefix + property] = value
		else:
			_add(prefix + property, value, found, depth)


func _add(path: String, value: Variant, found: Dictionary, depth: int) -> void:
	match typeof(value):
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			pass
		TYPE_OBJECT:
			_add_object(path, value if is_instance_valid(value) else null, found, depth)
		TYPE_ARRAY, TYPE_DICTIONARY:
			found[path] = _collection(value, depth)
		_:
			found[path] = value.duplicate() if typeof(value) >= TYPE_PACKED_BYTE_ARRAY else value


func _add_object(path: String, object: Object, found: Dictionary, depth: int) -> void:
	if object is Node:
		found[path] = "<%s>" % _census.key_of(object)
		return
	# A tween or a timer is work in flight, and no state.
	if object == null or not (object is Resource or object.get_script()):
		found[path] = null
		return
	var file: String = object.resource_path if object is Resource else ""
	found[path] = "<%s>" % (file if file and "::" not in file else object.get_class())
	if object in _met or depth > DEPTH or (object in _common and not _is_common):
		return
	_met[object] = true
	if _is_common:
		_common[object] = true
	if object not in _shared:
		_shared[object] = {}
		_read(object, ":", _shared[object], depth + 1)
	for inner: String in _shared[object]:
		found[path + inner] = _shared[object][inner]


func _collection(items: Variant, depth: int) -> Variant:
	var is_it := func(other: Variant) -> bool: return is_same(other, items)
	if depth > DEPTH or _open.any(is_it):
		return "<a collection>"
	if depth == 0 and _is_common:
		_common_collections.append(items)
	elif depth == 0 and _common_collections.any(is_it):
		return "<a collection of the player or an autoload>"
	_open.append(items)
	var plain := {}
	var at := 0
	for item: Variant in items:
		var value: Variant = items[item] if items is Dictionary else item
		var name := str(item if items is Dictionary and item is not Object else at).replace(
			":", ";"
		)
		_add(name, value, plain, depth + 1)
		at += 1
	_open.pop_back()
	return plain.values() if items is Array and plain.size() == items.size() else plain


static func _layout_of(object: Object) -> PackedStringArray:
	var script: Script = object.get_script()
	var kind := [object.get_class(), script, object.shader if object is ShaderMaterial else null]
	if kind not in _layouts:
		var names: PackedStringArray = []
		var is_bulk := Array(BULK).any(object.is_class)
		for property in object.get_property_list() if not is_bulk else ([] as Array[Dictionary]):
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE or _is_stored(object, property):
				names.append(property.name)
		for property in script.get_property_list() if script else ([] as Array[Dictionary]):
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and object is Node:
				names.append(STATIC + property.name)
		_layouts[kind] = names
	return _layouts[kind]


static func _is_stored(object: Object, property: Dictionary) -> bool:
	if _driven.search(property.name) or (object is Control and _laid_out.search(property.name)):
		return false
	return property.usage & PROPERTY_USAGE_STORAGE or property.name.begins_with("shader_parameter/")

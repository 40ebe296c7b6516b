extends RefCounted
## Finds a game's own scene manager, and the autoload variables that a change without it breaks.

const Nodes := preload("../../nodes.gd")
const Autoloads := preload("../autoloads.gd")
const Means := preload("means.gd")

const FILE := "res://wsrf_bridge.gd"
const BRIDGE := """extends WSRFBridge
## WSRF changes levels through the game's own scene manager.


func _change_world(scene_path: String) -> void:
	await get_node("/root/%s").%s(%s)
"""


## The autoloads' variables that hold the node, such as `PlayerManager:player`.
static func holders_of(node: Node) -> PackedStringArray:
	var found: PackedStringArray = []
	for autoload in _autoloads():
		for variable in Nodes.variables_of(autoload):
			if node and is_same(autoload.get(variable.name), node):
				found.append("%s:%s" % [autoload.name, variable.name])
	return found


## A bridge that calls the scene manager. Empty if the game has a bridge, or no such manager.
static func remedy() -> Dictionary:
	if (
		WSRF.bridge
		or ProjectSettings.get_setting("wsrf/bridge/script")
		or FileAccess.file_exists(FILE)
	):
		return {}
	for autoload in _autoloads():
		var script: Script = autoload.get_script()
		for method in script.get_script_method_list() if script else ([] as Array[Dictionary]):
			var arguments := _arguments_for(method)
			if arguments and "change_scene_to" in Means.body_of(autoload, method.name):
				var text := BRIDGE % [autoload.name, method.name, ", ".join(arguments)]
				return {label = "Use " + autoload.name, bridge = FILE, text = text}
	return {}


## The level's path, and empty values for the rest. Empty if the method takes no path.
static func _arguments_for(method: Dictionary) -> PackedStringArray:
	if method.args.is_empty() or method.args[0].type not in [TYPE_STRING, TYPE_NIL]:
		return []
	var arguments: PackedStringArray = ["scene_path"]
	for argument: Dictionary in method.args.slice(
		1, method.args.size() - method.default_args.size()
	):
		var is_text: bool = argument.type in [TYPE_STRING, TYPE_STRING_NAME]
		arguments.append('""' if is_text else var_to_str(type_convert(null, argument.type)))
	return arguments


static func _autoloads() -> Array[Node]:
	var found: Array[Node] = []
	var root := (Engine.get_main_loop() as SceneTree).root
	for name in Autoloads.names():
		if root.has_node(name):
			found.append(root.get_node(name))
	return found

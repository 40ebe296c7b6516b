@tool
extends RefCounted
## Which scene files a node comes from. A mark in any of them reaches the node.

const Project := preload("../project.gd")


## Pairs of a file and the node's path in it, from the innermost file to the outermost.
static func of(node: Node) -> Array[Array]:
	var origins: Array[Array] = []
	var holder := node
	while holder:
		for file in _lineage(holder.scene_file_path):
			origins.append([file, str(holder.get_path_to(node))])
		holder = holder.owner
	return origins


## The scenes, each after those that it inherits or instances.
static func in_order(scenes: Array) -> PackedStringArray:
	var sorted: PackedStringArray = []
	var seen: Dictionary[String, bool] = {}
	for scene: String in scenes:
		_collect(scene, seen, sorted)
	return Array(sorted).filter(func(scene: String) -> bool: return scene in scenes)


## All that the scene uses, and last the scene itself.
static func within(scene: String) -> PackedStringArray:
	var found: PackedStringArray = []
	_collect(scene, {}, found)
	return found


static func _collect(scene: String, seen: Dictionary, sorted: PackedStringArray) -> void:
	if scene in seen:
		return
	seen[scene] = true
	if scene.get_extension() in ["tscn", "scn"] and FileAccess.file_exists(scene):
		for inner in Project.dependencies(scene):
			_collect(inner, seen, sorted)
	sorted.append(scene)


## The scene after those that it inherits.
static func _lineage(file: String) -> PackedStringArray:
	var files: PackedStringArray = []
	var scene: PackedScene = load(file) if file else null
	while scene:
		files.insert(0, scene.resource_path)
		scene = scene.get_state().get_node_instance(0)
	return files

@tool
extends RefCounted
## The spawn points of the project's scenes, and where its doors lead. Each scene is read once.

const Nodes := preload("nodes.gd")
const Project := preload("project.gd")

var _project: Project
var _ids: Dictionary[String, PackedStringArray] = {}


func _init(project: Project) -> void:
	_project = project


## The path of the scene that a path or UID names. Empty if the project has no such scene.
static func locate(scene: String) -> String:
	if scene.begins_with("uid://"):
		var uid := ResourceUID.text_to_id(scene)
		scene = ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else ""
	var is_scene := scene.get_extension() not in ["", "tres", "gd"]
	return scene if is_scene and FileAccess.file_exists(scene) else ""


## What a level is called in a name or a label: `OldCrypt` for `res://old_crypt.tscn`.
static func name_of(scene: String) -> String:
	var path := locate(scene)
	return (path if path else scene).get_file().get_basename().to_pascal_case()


## The point with this ID that is in the scene itself, and not in a streamed room.
static func find(root: Node, id: String) -> WSRFSpawnPoint:
	for point: WSRFSpawnPoint in Nodes.find_all(root, "WSRFSpawnPoint"):
		if point.spawn_id == id:
			return point
	return null


## The IDs in the scene to which a door leads, which is its own if it names none.
func ids_behind(door: WSRFDoor) -> PackedStringArray:
	return ids_in(locate(door.scene_path)) if door.scene_path else ids_under(Nodes.root_of(door))


func ids_in(scene: String) -> PackedStringArray:
	if scene and scene not in _ids:
		# A room may have a cell that loads the same room.
		_ids[scene] = PackedStringArray()
		_project.visit(scene, func(root: Node) -> void: _ids[scene] = ids_under(root))
	return _ids.get(scene, PackedStringArray())


## Sorted, and with those in streamed rooms.
func ids_under(root: Node) -> PackedStringArray:
	var ids: PackedStringArray = []
	for point: WSRFSpawnPoint in Nodes.find_all(root, "WSRFSpawnPoint"):
		ids.append(point.spawn_id)
	for cell: WSRFStreamCell in Nodes.find_all(root, "WSRFStreamCell"):
		ids.append_array(ids_in(locate(cell.scene_path)))
	for room: InstancePlaceholder in Nodes.find_all(root, "InstancePlaceholder"):
		ids.append_array(ids_in(locate(room.get_instance_path())))
	ids.sort()
	var unique: PackedStringArray = []
	for id in ids:
		if id and id not in unique:
			unique.append(id)
	return unique

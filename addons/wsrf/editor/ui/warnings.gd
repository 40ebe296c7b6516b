@tool
extends Timer
## Keeps the Scene dock's warnings true. Godot asks a node for them again only when that node
## changes, but these depend on their neighbours and on files.

const Nodes := preload("../nodes.gd")
const CLASSES: PackedStringArray = [
	"RestSite", "WSRFDoor", "WSRFThumbnailView2D", "WSRFThumbnailView3D"
]


func _ready() -> void:
	one_shot = true
	# A large scene is not searched at every step of a drag.
	wait_time = 0.3
	timeout.connect(_refresh)
	var history := EditorInterface.get_editor_undo_redo()
	var files := EditorInterface.get_resource_filesystem()
	for change: Signal in [
		history.history_changed, history.version_changed, files.filesystem_changed
	]:
		change.connect(start)


func _refresh() -> void:
	var root := EditorInterface.get_edited_scene_root()
	for type in CLASSES if root else PackedStringArray():
		for node in Nodes.find_all(root, type):
			node.update_configuration_warnings()

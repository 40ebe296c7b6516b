@tool
extends RefCounted
## The game's files, less its addons, as they are at one moment. Each is read once.

const CLASSES: PackedStringArray = [
	"StateComponent", "RestSite", "WSRFWorld", "WSRFRegion", "WSRFDoor", "WSRFSpawnPoint"
]

## The roots of open scenes by path. They stand in for their files, unsaved edits included.
var open_roots: Dictionary[String, Node] = {}

var _files: PackedStringArray = []
var _texts: Dictionary[String, String] = {}
var _involved: Dictionary[String, bool] = {}


func _init(with_open_scenes := Engine.is_editor_hint()) -> void:
	_list("res://")
	if with_open_scenes:
		for root in EditorInterface.get_open_scene_roots():
			if root.scene_file_path:
				open_roots[root.scene_file_path] = root


func files(extensions: PackedStringArray) -> PackedStringArray:
	return Array(_files).filter(
		func(path: String) -> bool: return path.get_extension() in extensions
	)


## Empty for a binary file.
func text(path: String) -> String:
	if path not in _texts:
		var is_text := path.get_extension() in ["tscn", "tres", "gd", "cs"]
		var is_there := is_text and FileAccess.file_exists(path)
		_texts[path] = FileAccess.get_file_as_string(path) if is_there else ""
	return _texts[path]


## The scenes that may have anything to do with WSRF. The others need never be loaded.
func scenes() -> PackedStringArray:
	return Array(files(["tscn", "scn"])).filter(_is_involved)


## Calls `visitor` with the scene's root, which may be freed afterwards. False if it does not load.
func visit(path: String, visitor: Callable) -> bool:
	if path in open_roots:
		visitor.call(open_roots[path])
		return true
	var scene := load(path) as PackedScene if ResourceLoader.exists(path) else null
	var root := scene.instantiate() if scene else null
	if root == null:
		return false
	visitor.call(root)
	root.free()
	return true


func any_script_matches(pattern: String) -> bool:
	var regex := RegEx.create_from_string(pattern)
	for path in files(["gd", "cs"]):
		if regex.search(text(path)):
			return true
	return false


func calls_respawn() -> bool:
	return any_script_matches('WSRF\\.respawn\\b|Call\\("respawn"')


func has_site() -> bool:
	for path in files(["tscn"]):
		if 'type="RestSite"' in text(path):
			return true
	return false


func profiles() -> PackedStringArray:
	var index := EditorInterface.get_resource_filesystem()
	return Array(files(["tres", "res"])).filter(
		func(path: String) -> bool: return index.get_file_type(path) == "RestSiteProfile"
	)


## The tags that the edited scene and the project's text scenes have in a list of this name.
func tags(property: String) -> PackedStringArray:
	var found := {}
	var lists := RegEx.create_from_string("(?m)^%s = PackedStringArray\\((.*)\\)" % property)
	for path in files(["tscn"]):
		for list in lists.search_all(text(path)):
			for tag in list.get_string(1).split('", "', false):
				found[tag.lstrip('"').rstrip('"').c_unescape()] = true
	var root := EditorInterface.get_edited_scene_root()
	for type: String in ["StateComponent", "WSRFRegion"] if root else []:
		for node in root.find_children("*", type, true, false):
			if property in node:
				for tag: String in node.get(property):
					found[tag] = true
	found.erase("")
	var sorted := PackedStringArray(found.keys())
	sorted.sort()
	return sorted


## Each region in use, and each one above it.
func regions() -> PackedStringArray:
	var found: PackedStringArray = []
	for tag in tags("regions"):
		var parts := tag.split(".")
		for depth in parts.size():
			var region := ".".join(parts.slice(0, depth + 1))
			if region not in found:
				found.append(region)
	return found


## The paths of the files that a scene or resource names.
static func dependencies(path: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for entry in ResourceLoader.get_dependencies(path):
		var uid := ResourceUID.text_to_id(entry.get_slice("::", 0))
		paths.append(
			ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else entry.split("::")[-1]
		)
	return paths


func _is_involved(path: String) -> bool:
	if path not in _involved:
		_involved[path] = false
		_involved[path] = (
			path in open_roots
			or path.get_extension() == "scn"
			or (path.get_extension() == "tscn" and _mentions_wsrf(path))
		)
	return _involved[path]


func _mentions_wsrf(path: String) -> bool:
	var source := text(path)
	for type in CLASSES:
		if 'type="%s"' % type in source:
			return true
	if source.containsn('"%s"' % ProjectSettings.get_setting("wsrf/player/group")):
		return true
	return source != "" and Array(dependencies(path)).any(_is_involved)


func _list(folder: String) -> void:
	if folder == "res://addons" or FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		_files.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			_list(folder.path_join(inner))

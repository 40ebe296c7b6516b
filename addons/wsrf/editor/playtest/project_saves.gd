@tool
extends RefCounted
## Some games save into res://, which works when they are run from the editor. No process can be
## given another res://, so these files are put back after each level.

const Project := preload("../project.gd")
const Patterns := preload("../setup/patterns.gd")

const WRITES := "FileAccess\\.(READ_)?WRITE|ResourceSaver\\.save|\\.save(_encrypted\\w*)?\\("
const PATHS := "[\"'](res://[^\"'%{\\n]*)"
const SAVES := "(?i)sav|slot|progress|profile|score|state|settings|options|config|data\\."
## The designer may be editing these meanwhile, and no game saves into them.
const SOURCES: PackedStringArray = ["gd", "cs", "tscn", "scn", "gdshader", "godot", "import", "uid"]

## The beginnings of the paths in scripts that write files, if they look like those of saves.
var _beginnings: PackedStringArray = []
var _before: Dictionary[String, PackedByteArray] = {}


func _init() -> void:
	var project := Project.new(false)
	for script in project.files(["gd"]):
		if Patterns.matches(WRITES, project.text(script)):
			for path in Patterns.of(PATHS).search_all(project.text(script)):
				if Patterns.matches(SAVES, path.get_string(1)):
					_beginnings.append(path.get_string(1))
	for path in _files():
		_before[path] = FileAccess.get_file_as_bytes(path)


func has_any() -> bool:
	return Array(_beginnings).any(
		func(path: String) -> bool: return path.get_extension() not in SOURCES
	)


func put_back() -> void:
	for path in _files():
		if path not in _before:
			DirAccess.remove_absolute(path)
	for path in _before:
		if not FileAccess.file_exists(path) or FileAccess.get_file_as_bytes(path) != _before[path]:
			var file := FileAccess.open(path, FileAccess.WRITE)
			if file == null or not file.store_buffer(_before[path]):
				push_error(
					"WSRF: the game changed %s in a Playtest, and it can't be put back." % path
				)


func _files() -> PackedStringArray:
	var found: PackedStringArray = []
	for beginning in _beginnings:
		var is_folder := DirAccess.dir_exists_absolute(beginning)
		var folder := beginning if is_folder else beginning.get_base_dir()
		for name in (
			DirAccess.get_files_at(folder)
			if DirAccess.dir_exists_absolute(folder)
			else PackedStringArray()
		):
			var path := folder.path_join(name)
			var is_asset := (
				name.get_extension() in SOURCES or FileAccess.file_exists(path + ".import")
			)
			if path.begins_with(beginning) and not is_asset:
				found.append(path)
	return found

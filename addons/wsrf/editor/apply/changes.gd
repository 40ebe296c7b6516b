@tool
extends RefCounted
## What one Apply does to the project's files. It is done to all of them or to none, and is kept so
## that it can be taken back.

const Lines := preload("lines.gd")
const Reversal := preload("reversal.gd")
const SettingsText := preload("settings_text.gd")

const WRITABLE := (
	FileAccess.UNIX_WRITE_OWNER | FileAccess.UNIX_WRITE_GROUP | FileAccess.UNIX_WRITE_OTHER
)

## Each file's bytes before and after.
var files: Dictionary = {}
## Each project setting's value before and after. Null is the default.
var settings: Dictionary = {}


## What the last Apply did. Null if there was none, or it has been taken back.
static func last() -> RefCounted:
	var file := FileAccess.open(journal(), FileAccess.READ)
	var stored: Variant = file.get_var() if file else null
	if stored is not Dictionary:
		return null
	var changes := new()
	changes.files = stored.files
	changes.settings = stored.settings
	return changes


## It lies in the folder that Godot keeps for itself, which no export or repository has.
static func journal() -> String:
	var is_hidden: bool = ProjectSettings.get(
		"application/config/use_hidden_project_data_directory"
	)
	return "res://%sgodot/wsrf_set_up.undo" % ("." if is_hidden else "")


## Returns the errors. If there are any, no file has changed.
func apply() -> PackedStringArray:
	if files.is_empty():
		return []
	var all := {journal(): [_read(journal()), _stored()]}
	all.merge(files)
	DirAccess.make_dir_recursive_absolute(journal().get_base_dir())
	return _replace(all)


## Returns the errors. If there are any, no file has changed.
func take_back() -> PackedStringArray:
	var errors: PackedStringArray = []
	var all := {}
	for path: String in files:
		if not FileAccess.file_exists(path):
			errors.append("%s has been moved or deleted since." % path)
			continue
		all[path] = [_read(path), _reversed(path)]
		if all[path][1].is_empty():
			errors.append("%s has later changes that would be lost. Undo those first." % path)
	errors = errors if errors else _replace(all)
	if errors.is_empty():
		DirAccess.remove_absolute(journal())
		for path: String in files:
			files[path] = [all[path][1], all[path][0]]
	return errors


## What the file would be without these changes. Empty if later work builds on them.
func _reversed(path: String) -> PackedByteArray:
	var bytes := _read(path)
	if bytes in files[path]:
		return files[path][0]
	if path.get_extension() == "scn":
		return []
	var before: String = files[path][0].get_string_from_utf8()
	var after: String = files[path][1].get_string_from_utf8()
	var text := bytes.get_string_from_utf8()
	if path == SettingsText.FILE:
		text = Reversal.of_settings(settings, text)
	elif path.get_extension() == "tscn":
		text = Reversal.of_scene(before, after, text)
	else:
		text = Reversal.of_script(before, after, text)
	return Lines.encode(text, bytes) if text else PackedByteArray()


func _stored() -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.put_var({files = files, settings = settings})
	return stream.data_array


static func _replace(all: Dictionary) -> PackedStringArray:
	var errors: PackedStringArray = []
	for path: String in all:
		if _read(path) not in all[path]:
			errors.append("%s has changed in the meantime." % path)
		elif is_read_only(path):
			errors.append("%s is read-only. Make it writable, or check it out." % path)
	var begun: PackedStringArray = []
	for path: String in {} if errors else all:
		begun.append(path)
		if _read(path) != all[path][1] and not write(path, all[path][1]):
			errors.append("%s can't be written. Is the disk full, or the file in use?" % path)
			break
	for path in begun if errors else PackedStringArray():
		if _read(path) != all[path][0] and not write(path, all[path][0]):
			errors.append("%s could not be put back as it was." % path)
	return errors


## An administrator could write to a file that is marked so, but should not.
static func is_read_only(path: String) -> bool:
	if not FileAccess.file_exists(path):
		return false
	var permissions := FileAccess.get_unix_permissions(path)
	if permissions and permissions & WRITABLE == 0:
		return true
	return FileAccess.open(path, FileAccess.READ_WRITE) == null


static func _read(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(path) if FileAccess.file_exists(path) else PackedByteArray()


## Godot can miss a full disk, so the file is read back.
static func write(path: String, bytes: PackedByteArray) -> bool:
	if bytes.is_empty():
		return DirAccess.remove_absolute(path) == OK
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file:
		file.store_buffer(bytes)
		file.close()
	return _read(path) == bytes

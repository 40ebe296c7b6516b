@tool
extends RefCounted
## Turns a binary scene into text and back, so that it is changed as a text scene is.
## No node is made on the way, so no script of the game can alter what is stored.

const Project := preload("../project.gd")

## How a compressed scene begins, and how `FileAccess` wants the same data to begin.
const COMPRESSED := "RSCC"
const READABLE := "GCPF"
const HAS_UID := 2


## Empty if it can't be done, or if a file that it uses is missing and would be dropped.
static func to_text(path: String) -> String:
	if not Array(Project.dependencies(path)).all(ResourceLoader.exists):
		return ""
	var folder := DirAccess.create_temp("wsrf")
	var copy := folder.get_current_dir().path_join("scene.tscn")
	var scene := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var is_saved := scene != null and ResourceSaver.save(scene, copy) == OK
	return FileAccess.get_file_as_string(copy) if is_saved else ""


## The bytes for the file at `path`, with its UID. Empty if it can't be done.
static func from_text(text: String, path: String) -> PackedByteArray:
	var folder := DirAccess.create_temp("wsrf")
	var source := folder.get_current_dir().path_join("scene.tscn")
	var copy := folder.get_current_dir().path_join("scene.scn")
	var file := FileAccess.open(source, FileAccess.WRITE)
	if file == null or not file.store_string(text):
		return []
	file.close()
	var bytes := FileAccess.get_file_as_bytes(path)
	var is_compressed := bytes.slice(0, COMPRESSED.length()) == COMPRESSED.to_ascii_buffer()
	var flags := ResourceSaver.FLAG_COMPRESS if is_compressed else 0
	var scene := ResourceLoader.load(source, "", ResourceLoader.CACHE_MODE_IGNORE)
	if scene == null or ResourceSaver.save(scene, copy, flags) != OK:
		return []
	var uid := _uid_in(bytes, is_compressed, folder.get_current_dir().path_join("original"))
	if uid != ResourceUID.INVALID_ID and ResourceSaver.set_uid(copy, uid) != OK:
		return []
	return FileAccess.get_file_as_bytes(copy)


## Outside the editor, Godot knows only the UIDs of its last import, so this reads the header.
static func _uid_in(bytes: PackedByteArray, is_compressed: bool, scratch: String) -> int:
	var file := FileAccess.open(scratch, FileAccess.WRITE)
	file.store_buffer(READABLE.to_ascii_buffer() if is_compressed else PackedByteArray())
	file.store_buffer(bytes.slice(COMPRESSED.length()))
	file.close()
	file = (
		FileAccess.open_compressed(scratch, FileAccess.READ)
		if is_compressed
		else FileAccess.open(scratch, FileAccess.READ)
	)
	# Five numbers, the class's name, an offset and the flags come before it.
	file.seek(20)
	file.get_pascal_string()
	file.get_64()
	return file.get_64() if file.get_32() & HAS_UID else ResourceUID.INVALID_ID

@tool
extends RefCounted
## The files through which Playtest's processes hand each other plain data.
##
## `job` tells a process what to do. `notes` is what it leaves for the level's next process.
## `news` has `serial`, `doing`, `progress`, `is_loading`, `is_done`, `findings` and `result`.

var _folder: String


func _init(folder: String) -> void:
	_folder = folder
	DirAccess.make_dir_recursive_absolute(folder)


func write(name: String, data: Dictionary) -> bool:
	var file := FileAccess.open(_folder.path_join(name), FileAccess.WRITE)
	return file != null and file.store_var(data)


## Empty while the file is being written.
func read(name: String) -> Dictionary:
	var bytes := FileAccess.get_file_as_bytes(_folder.path_join(name))
	var is_whole := bytes.size() > 4 and bytes.decode_u32(0) == bytes.size() - 4
	return bytes.decode_var(4) if is_whole else {}

extends SceneTree
## Without this file, an editor on a display reads every script's help on a thread, and crashes if
## the project is scanned meanwhile.


func _initialize() -> void:
	DirAccess.make_dir_recursive_absolute("res://.godot/editor")
	quit(ResourceSaver.save(Resource.new(), "res://.godot/editor/editor_script_doc_cache.res"))

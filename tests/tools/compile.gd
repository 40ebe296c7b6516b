extends SceneTree
## Compiles the scripts named after `--`. The engine prints what is wrong with them.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load("res://" + path)
	quit()

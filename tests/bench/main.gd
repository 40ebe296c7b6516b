extends SceneTree
## Runs one file of cases/: `-- CASE ROUNDS SIZE...`. `cargo xtask bench` starts it.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var case: Node = load("res://bench/cases/%s.gd" % arguments[0]).new()
	case.rounds = int(arguments[1])
	case.sizes = Array(arguments.slice(2)).map(func(size): return int(size))
	root.add_child(case)
	await process_frame
	await case.run()
	quit()

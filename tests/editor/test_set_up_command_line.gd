extends WSRFTest

const SET_UP := ["-s", "addons/wsrf/editor/set_up.gd"]
const NOISY := """
	extends Node
	func _init():
		print("Made.")
	func _ready():
		FileAccess.open("res://started.txt", FileAccess.WRITE)
	"""


func before_each():
	timeout_seconds = 300
	for folder in DirAccess.get_directories_at("res://"):
		if folder not in ["addons", "runner"]:
			write_file("res://%s/.gdignore" % folder, "")


func run(arguments):
	var process = start_godot("res://", SET_UP + arguments)
	await process.finished()
	assert_eq(Array(process.trouble()), [])
	return process


func test_a_bad_argument_is_named():
	var faults = {
		"--aply is no option": ["--", "--aply"],
		"--apply must come after a lone --": ["--apply"],
		"--undo takes no other option": ["--", "--undo", "--apply"],
	}
	for message in faults:
		var process = await run(faults[message])
		assert_eq([process.exit_code, process.output], [2, ""])
		assert_has(process.errors, message)
		assert_has(process.errors, "Usage:")


func test_an_autoload_neither_starts_nor_spoils_the_json():
	var project = FileAccess.get_file_as_string("res://project.godot")
	write_file("res://noisy.gd", NOISY.dedent())
	write_file("res://project.godot", project + '\n[autoload]\nNoisy="*res://noisy.gd"\n')
	var process = await run(["--", "--json"])
	write_file("res://project.godot", project)
	assert_eq(process.exit_code, 0)
	assert_true(JSON.parse_string(process.output) is Array)
	assert_false(FileAccess.file_exists("res://started.txt"))

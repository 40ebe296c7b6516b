extends WSRFTest
# needs: editor-code

const SmallGame := preload("small_game.gd")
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
	var saved = '[wsrf]\nsave/autoloads=PackedStringArray("Noisy")\nsave/save_on_quit=true\n'
	write_file("res://project.godot", project + '\n[autoload]\nNoisy="*res://noisy.gd"\n' + saved)
	var process = await run(["--", "--json"])
	write_file("res://project.godot", project)
	assert_eq(process.exit_code, 0)
	assert_true(JSON.parse_string(process.output) is Array)
	assert_false(FileAccess.file_exists("res://started.txt"))
	assert_false(DirAccess.dir_exists_absolute("user://wsrf"))


func sure_rows(arguments := []):
	var process = await run(["--", "--json"] + arguments)
	assert_eq(process.exit_code, 0, process.errors)
	var rows = JSON.parse_string(process.output)
	for row in rows:
		assert_true(row.has_all(["scene", "node", "role", "sure", "reason"]))
	return rows.filter(func(row): return row.sure)


func texts(folder):
	var paths = Array(DirAccess.get_files_at(folder)).map(func(file): return folder.path_join(file))
	return (paths + ["res://project.godot"]).map(FileAccess.get_file_as_string)


func test_a_game_is_listed_set_up_once_and_taken_back():
	SmallGame.write(self, "res://small/")
	var before = texts("res://small")
	var rows = await sure_rows()
	for role in ["player", "enemy", "unique_pickup", "level", "death_line"]:
		assert_has(rows.map(func(row): return row.role), role)
	assert_eq(texts("res://small"), before)
	assert_eq(await sure_rows(["--apply"]), rows)
	assert_has(FileAccess.get_file_as_string("res://small/knight.gd"), "WSRF.report_death()")
	assert_eq(await sure_rows(), [])
	assert_eq((await run(["--", "--undo"])).exit_code, 0)
	assert_eq(texts("res://small"), before)
	assert_eq((await run(["--", "--undo"])).exit_code, 1)


func test_a_read_only_file_fails_the_whole_run():
	SmallGame.write(self, "res://locked/")
	var before = texts("res://locked")
	FileAccess.set_unix_permissions("res://locked/slime.tscn", FileAccess.UNIX_READ_OWNER)
	var process = await run(["--", "--apply"])
	assert_eq(process.exit_code, 1)
	assert_has(process.errors, "res://locked/slime.tscn is read-only")
	assert_eq(texts("res://locked"), before)


func test_a_scene_that_lacks_a_texture_is_marked_all_the_same():
	SmallGame.write(self, "res://torn/")
	var gone = '[ext_resource type="Texture2D" path="res://gone.png" id="2"]\n\n[node'
	var text = FileAccess.get_file_as_string("res://torn/slime.tscn").replace("[node", gone)
	text += '\n[node name="Look" type="Sprite2D" parent="."]\ntexture = ExtResource("2")\n'
	write_file("res://torn/slime.tscn", text)
	assert_eq(await start_godot("res://", SET_UP + ["--", "--apply"]).finished(), 0)
	assert_has(FileAccess.get_file_as_string("res://torn/slime.tscn"), text + '\n[node name="State')

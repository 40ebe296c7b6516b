extends "game.gd"
## What Playtest's processes may do to the machine, and what a game may do to them.
# needs: editor-code

const Session := preload("res://addons/wsrf/editor/playtest/session.gd")
const KEEPER := """
	extends Node
	func _init():
		for path in ["user://progress.txt", "res://save.txt", "res://save.txt.bak"]:
			FileAccess.open(path, FileAccess.WRITE).store_string("overwritten")
		var seen = FileAccess.open("res://seen.txt", FileAccess.WRITE)
		seen.store_string(OS.get_user_data_dir())
	"""


func after_each():
	DirAccess.remove_absolute("res://override.cfg")


func test_no_save_is_touched_with_a_custom_user_directory():
	var settings := ConfigFile.new()
	settings.set_value("application", "config/use_custom_user_dir", true)
	settings.set_value("application", "config/custom_user_dir_name", "My Studio/Gäme")
	settings.set_value("autoload", "Keeper", "*" + script("keeper", KEEPER).resource_path)
	settings.set_value("wsrf", "save/directory", ProjectSettings.globalize_path("user://wsrf"))
	settings.set_value("wsrf", "save/save_on_quit", true)
	settings.save("res://override.cfg")
	var real := OS.get_data_dir().path_join("My Studio/Gäme")
	write_file(real + "/progress.txt", "mine")
	write_file("res://save.txt", "mine")
	level("yard", [hero(), bonfire()])
	var process = start_godot("res://", PLAYTEST)
	assert_eq(await process.finished(), 0)
	assert_eq(process.output + process.errors, "Errors: 0. Warnings: 0.\n")
	assert_eq(FileAccess.get_file_as_string(real + "/progress.txt"), "mine")
	assert_eq(FileAccess.get_file_as_string("res://save.txt"), "mine")
	assert_false(FileAccess.file_exists("res://save.txt.bak"))
	assert_false(DirAccess.dir_exists_absolute("user://wsrf"))
	var used := FileAccess.get_file_as_string("res://seen.txt")
	assert_true(used.ends_with("My Studio/Gäme") and used != real, used)
	assert_false(DirAccess.dir_exists_absolute(used))


func test_a_game_that_never_leaves_its_first_level_is_played_in_it():
	var holds = """
		extends Node
		@onready var hero = get_tree().current_scene.get_node("Hero")
		func _process(_delta):
			hero.get_name()
		"""
	var yard = level("yard", [hero(), bonfire(), thing("Rat", FOE)])
	var settings := ConfigFile.new()
	settings.set_value("application", "run/main_scene", yard)
	settings.set_value("autoload", "Cast", "*" + script("cast", holds).resource_path)
	settings.set_value("wsrf", "save/load_on_start", true)
	settings.save("res://override.cfg")
	assert_eq((await playtest([yard], 0)).keys(), ["unmarked_change Rat"])


func test_a_crash_and_a_hang_are_findings():
	var crashes = SWITCH + "\tOS.kill(OS.get_process_id())"
	var hangs = SWITCH + "\twhile true: OS.delay_msec(50)"
	var first = level("cliff", [hero(), thing("Bomb", crashes)])
	var second = level("bog", [hero(), thing("Tar", hangs)])
	var session := Session.new([first, second])
	while session.step():
		# Only the hang is met with little patience, so that a busy machine is not taken for one.
		if "touching Tar" in session.describe():
			session.patience = 1.0
		OS.delay_msec(20)
		await frames(1)
	var found := {}
	for finding in session.findings:
		found[finding.code + " " + finding.scene_path] = finding.message
	if assert_eq(found.size(), 2, str(found)):
		assert_has(found["crashed " + first], "while Playtest was touching Bomb")
		assert_has(found["hung " + second], "while Playtest was touching Tar")


func test_a_bad_argument_exits_with_2():
	var process = start_godot("res://", PLAYTEST + ["--jsno"])
	assert_eq(await process.finished(), 2)
	assert_has(process.errors, "--jsno is neither an option nor a scene")

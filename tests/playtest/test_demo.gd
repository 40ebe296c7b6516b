extends WSRFTest
# needs: editor-code

const PROJECT := "user://demo/"


func copy_folder(from, to):
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from + file, to + file)
	for folder in DirAccess.get_directories_at(from):
		copy_folder(from + folder + "/", to + folder + "/")


func test_nothing_is_found_in_the_demo():
	timeout_seconds = 900
	copy_folder(OS.get_environment("WSRF_REPO").path_join("godot_project/"), PROJECT)
	copy_folder("res://addons/wsrf/", PROJECT + "addons/wsrf/")
	write_file(PROJECT + ".godot/extension_list.cfg", "res://addons/wsrf/wsrf.gdextension\n")
	await start_godot(PROJECT, ["--import"]).finished()
	var process = start_godot(PROJECT, ["-s", "addons/wsrf/editor/playtest.gd"])
	assert_eq(await process.finished(), 0)
	assert_eq(process.output + process.errors, "Errors: 0. Warnings: 0.\n")

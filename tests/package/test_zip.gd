extends WSRFTest
## The zip, unpacked into an empty project, works with nothing else.

# needs: package

const PROJECT := """
config_version=5
[application]
run/main_scene="res://level.tscn"
[editor_plugins]
enabled=PackedStringArray("res://addons/wsrf/plugin.cfg")
"""
const GAME := """
extends Node

func _ready():
	await get_tree().process_frame
	var site = $"../Site"
	$"../Enemy".free()
	print("rest: ", (await WSRF.rest(site).wait()).ok, ", enemy: ", has_node("../Enemy"))
	print("menu: ", WSRF.open_menu(site), ", save: ", WSRF.has_save())
	await get_tree().process_frame
	get_tree().quit()
"""

var _zip := ZIPReader.new()


func before_each():
	assert_eq(_zip.open(OS.get_environment("WSRF_PACKAGE")), OK)


func test_it_is_laid_out_for_the_asset_library():
	var files := Array(_zip.get_files())
	assert_eq(files.filter(func(file): return not file.begins_with("addons/wsrf/")), [])
	for file in ["wsrf.gdextension", "plugin.cfg", "README.md", "LICENSE"]:
		assert_has(files, "addons/wsrf/" + file)
	var notices := _zip.read_file("addons/wsrf/THIRD-PARTY.txt").get_string_from_utf8()
	assert_has(notices, "(MPL-2.0) https://github.com/godot-rust/gdext")
	assert_has(notices, "Permission is hereby granted")


func test_each_script_has_a_uid_that_no_release_changes():
	var uids := {}
	for file in _zip.get_files():
		if file.ends_with(".gd"):
			var uid := _zip.read_file(file + ".uid").get_string_from_utf8().strip_edges()
			assert_eq(ResourceUID.id_to_text(ResourceUID.text_to_id(uid)), uid, file)
			assert_eq(uids.get_or_add(uid, file), file)
	assert_eq(uids.get("uid://blm76ppk8ldth"), "addons/wsrf/ui/menu.gd")


func test_an_empty_project_opens_and_runs_the_loop():
	timeout_seconds = 240
	var project := ProjectSettings.globalize_path("res://../game/")
	for file in _zip.get_files():
		DirAccess.make_dir_recursive_absolute((project + file).get_base_dir())
		FileAccess.open(project + file, FileAccess.WRITE).store_buffer(_zip.read_file(file))
	write_file(project + "project.godot", PROJECT)
	write_file(project + "game.gd", GAME)
	var level := FileAccess.get_file_as_string("res://promises/level.tscn").replace(
		"format=3]", 'format=3]\n[ext_resource type="Script" path="res://game.gd" id="1"]'
	)
	level += '[node name="Game" type="Node" parent="."]\nscript = ExtResource("1")\n'
	write_file(project + "level.tscn", level)

	var editor := start_godot(project, ["--editor", "--quit-after", "300"])
	assert_eq(await editor.finished(), 0)
	assert_eq(editor.trouble(), PackedStringArray())
	var game := start_godot(project, ["--quit-after", "3000"])
	assert_eq(await game.finished(), 0)
	assert_eq(game.trouble(), PackedStringArray())
	assert_eq(game.output.replace("\r", ""), "rest: true, enemy: true\nmenu: true, save: true\n")

extends WSRFTest

# needs: templates

const Quirks := preload("res://quirks/game/level.gd")
const PRESET := """
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="cut/*"
[preset.0.options]
custom_template/release="%s/godot-template-release"
binary_format/embed_pck=%s
binary_format/architecture="%s"
"""
const LEVEL := """
[gd_scene format=3 uid="uid://c4x2level7abc"]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="Script" path="res://waiter.gd" id="2"]
[ext_resource type="Script" path="res://walker.gd" id="3"]
[ext_resource type="Script" path="res://boss.gd" id="4"]
[node name="Level" type="Node3D"]
script = ExtResource("1")
[node name="Hero" type="Node3D" parent="." groups=["player"]]
[node name="Waiter" type="Node3D" parent="."]
script = ExtResource("2")
[node name="State" type="StateComponent" parent="Waiter"]
stable_id = "waiter"
[node name="Walker" type="Node3D" parent="."]
script = ExtResource("3")
[node name="State" type="StateComponent" parent="Walker"]
stable_id = "walker"
[node name="Boss" type="Node3D" parent="."]
script = ExtResource("4")
[node name="State" type="StateComponent" parent="Boss"]
persistence = 2
stable_id = "boss"
[node name="Fire" type="Node3D" parent="."]
[node name="State" type="StateComponent" parent="Fire"]
persistence = 1
stable_id = "fire"
[node name="RestSite" type="RestSite" parent="Fire"]
profile_path = "res://deleted.tres"
"""
const LEVEL_SCRIPT := """
extends Node3D
func _ready():
	await get_tree().process_frame
	var before = [$Waiter.get_instance_id(), $Walker.get_instance_id()]
	$Waiter.hp = 0
	$Walker.hp = 0
	await WSRF.reset_region("*").wait()
	print("hp: ", [$Waiter.hp, $Walker.hp])
	print("same: ", [$Waiter.get_instance_id() == before[0], $Walker.get_instance_id() == before[1]])
	print("rest: ", (await WSRF.rest($Fire).wait()).code)
	$Walker.steps = 1
	$Boss/State.mark_consumed()
	for world in WSRF.build_save_data().worlds:
		if "walker" in world.get("records", {}):
			print("recorded: ", world.records.walker.changes["."].keys())
	await WSRF.apply_save_data(WSRF.build_save_data()).wait()
	print("won: ", $Boss/State.is_consumed())
	print("list: ", FileAccess.get_file_as_string("res://addons/wsrf/unseen_work.txt").split("\\n"))
	print("id: ", $Fire/State.get_scoped_id())
	for line in FileAccess.get_file_as_string("res://addons/wsrf/uids.txt").split("\\n"):
		if not line.ends_with(".gd") or "editor/" in line or "cut/" in line:
			print("uid: ", line)
	get_tree().quit()
"""
const WAITER := "extends Node3D\nvar hp := 3\nfunc wait():\n\tawait ready\n"
const BOSS := "extends Node3D\nfunc die():\n\tawait ready\n\trenamed.emit()\n\tqueue_free()\n"
const ROLLS := "var steps := 0\nvar luck := randi()\n@onready var limit := hp * 2\n"
const QUIRKS_SCENE := """
[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[ext_resource type="PackedScene" path="res://quirks/game/level.tscn" id="2"]
[node name="Main" type="Node"]
script = ExtResource("1")
[node name="Level" parent="." instance=ExtResource("2")]
"""
const QUIRKS_SCRIPT := """
extends Node
func _ready():
	await get_tree().process_frame
	for quirk in $Level.EXPECTED:
		print("%s: %s" % [quirk, await $Level.call(quirk)])
	get_tree().quit()
"""
const SMUGGLER := """
@tool
extends EditorPlugin
class Smuggler extends EditorExportPlugin:
	func _get_name():
		return "Smuggler"
	func _export_begin(_features, _is_debug, _path, _flags):
		add_file("res://addons/wsrf/editor/plugin.gd", "extends Node".to_utf8_buffer(), false)
var smuggler := Smuggler.new()
func _enter_tree():
	add_export_plugin(smuggler)
func _exit_tree():
	remove_export_plugin(smuggler)
"""

var project := ProjectSettings.globalize_path("res://../game_%d/" % Time.get_ticks_usec())


func before_each():
	timeout_seconds = 600
	copy_folder(ProjectSettings.globalize_path("res://addons/wsrf/"), project + "addons/wsrf/")
	write_file(project + ".godot/extension_list.cfg", "res://addons/wsrf/wsrf.gdextension\n")
	write_file(project + "out/.gdignore", "")


func files_in(folder):
	var files = Array(DirAccess.get_files_at(folder))
	for inner in DirAccess.get_directories_at(folder):
		files.append_array(
			files_in(folder + inner + "/").map(func(file): return inner + "/" + file)
		)
	return files


func copy_folder(from, to):
	for file in files_in(from):
		DirAccess.make_dir_recursive_absolute((to + file).get_base_dir())
		DirAccess.copy_absolute(from + file, to + file)


func export(mode, file, embedded := false):
	var values = [OS.get_environment("WSRF_TEMPLATES"), embedded, Engine.get_architecture_name()]
	write_file(project + "export_presets.cfg", PRESET % values)
	var process = start_godot(project, [mode, "Linux", "out/" + file])
	assert_eq(await process.finished(), 0, process.errors)
	return process


func play(arguments := []):
	var common = ["--headless", "--no-header", "--fixed-fps", "60", "--"]
	var process = start_program(project + "out/game.x86_64", common + arguments)
	assert_eq(await process.finished(), 0, process.output + process.errors)
	return process


## Debian's release template reports each container that loses a child, also in a game without WSRF.
func trouble_of(process):
	var quirk = RegEx.create_from_string(
		"nonexistent connection .* '(size_flags|visibility)_changed', callable: ''"
	)
	return Array(process.trouble()).filter(func(line): return quirk.search(line) == null)


func assert_holds_no_editor_script(file):
	# A pack ends with the list of its files.
	var bytes = FileAccess.get_file_as_bytes(project + "out/" + file).slice(-100_000).hex_encode()
	var holds = func(path):
		return ("addons/wsrf/" + path + "c").to_utf8_buffer().hex_encode() in bytes
	var scripts = files_in(project + "addons/wsrf/").filter(
		func(path): return path.ends_with(".gd")
	)
	var shipped = scripts.filter(holds)
	assert_has(shipped, "ui/presenter.gd")
	assert_eq(shipped.filter(func(path): return path.begins_with("editor/")), [])


func test_the_demo_is_healthy_and_its_release_export_plays_the_whole_loop():
	copy_folder(OS.get_environment("WSRF_REPO").path_join("godot_project/"), project)
	var process = await export("--export-release", "game.x86_64")
	assert_eq(process.trouble(), PackedStringArray())
	assert_holds_no_editor_script("game.pck")
	for part in ["play", "continue"]:
		process = await play(["--autoplay", part])
		assert_eq(trouble_of(process), [])
		assert_has(process.output, "  ok  ")

	process = start_godot(project, ["-s", "addons/wsrf/editor/check.gd"])
	assert_eq(await process.finished(), 0)
	assert_eq(process.output + process.errors, "Errors: 0. Warnings: 0.\n")


func test_with_the_plugin_off_an_export_warns_and_resets_as_the_editor_would():
	write_file(project + "project.godot", '[application]\nrun/main_scene="res://level.tscn"')
	write_file(project + "level.tscn", LEVEL.strip_edges())
	write_file(project + "level.gd", LEVEL_SCRIPT)
	write_file(project + "boss.gd", BOSS)
	write_file(project + "waiter.gd", WAITER)
	write_file(project + "cut/waiter.gd", WAITER)
	write_file(project + "walker.gd", "extends Node3D\nvar hp := 3 # no await\n" + ROLLS)
	var process = await export("--export-release", "game.x86_64", true)
	var warnings = Array(process.trouble())
	assert_eq(warnings.size(), 2, process.errors)
	assert_has(warnings[0], "WARNING: WSRF: res://level.tscn, Fire/RestSite: ")
	assert_has(warnings[0], "[broken_profile]")
	assert_has(warnings[1], "completed with warnings")
	assert_holds_no_editor_script("game.x86_64")

	process = await play()
	assert_has(process.output, "hp: [3, 3]\nsame: [false, true]\nrest: broken_profile\n")
	assert_has(process.output, 'recorded: ["luck", "steps"]')
	assert_has(process.output, "won: false")
	assert_has(process.output, '"res://level.gd", "res://waiter.gd"')
	assert_has(process.output, "id: uid://c4x2level7abc|fire\n")
	assert_has(process.output, "uid: uid://c4x2level7abc res://level.tscn\n")
	for left_out in ["walker", "cut/", "editor/"]:
		assert_false(left_out in process.output, left_out)
	for line in trouble_of(process):
		assert_has(line, "deleted.tres")


func test_the_engines_quirks_hold_in_a_release_export():
	copy_folder(
		OS.get_environment("WSRF_REPO").path_join("tests/quirks/game/"), project + "quirks/game/"
	)
	write_file(project + "project.godot", '[application]\nrun/main_scene="res://main.tscn"')
	write_file(project + "main.tscn", QUIRKS_SCENE.strip_edges())
	write_file(project + "main.gd", QUIRKS_SCRIPT)
	await export("--export-release", "game.x86_64")
	var process = await play()
	assert_eq(trouble_of(process), [])
	for quirk in Quirks.EXPECTED:
		assert_has(process.output, "%s: %s\n" % [quirk, Quirks.EXPECTED[quirk]])


func test_each_kind_of_export_notices_an_editor_script():
	var enabled = '[editor_plugins]\nenabled=PackedStringArray("res://addons/other/plugin.cfg")'
	var about = '[plugin]\nname="Other"\ndescription=""\nauthor=""\nversion="1"\nscript="other.gd"'
	write_file(project + "project.godot", enabled)
	write_file(project + "addons/other/plugin.cfg", about)
	write_file(project + "addons/other/other.gd", SMUGGLER)
	for kind in [
		["--export-pack", "game.zip", false],
		["--export-release", "beside.x86_64", false],
		["--export-release", "inside.x86_64", true]
	]:
		var process = await export(kind[0], kind[1], kind[2])
		assert_has(process.errors, "The export holds the editor's", kind[1])

extends WSRFTest

# needs: templates

const MANIFEST := """
[configuration]
entry_symbol = "wsrf_init"
compatibility_minimum = "4.5"
[libraries]
editor = "bin/%s"
"""
const PRESET := """
[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="%s"
[preset.0.options]
custom_template/release="%s/godot-template-release"
binary_format/architecture="%s"
"""
## One editor exports a pack for every case. A pack needs no template of its platform.
const EXPORTER := """
@tool
extends EditorPlugin
const MANIFEST := "res://addons/wsrf/wsrf.gdextension"
func _ready():
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(
		run, CONNECT_DEFERRED | CONNECT_ONE_SHOT
	)
func run():
	var original := FileAccess.get_file_as_string(MANIFEST)
	var found := []
	for case in str_to_var(FileAccess.get_file_as_string("res://cases.txt")):
		write(MANIFEST, original + case[1])
		var platform = ClassDB.instantiate("EditorExportPlatform" + case[0])
		var preset = platform.create_preset()
		for option in case[2]:
			preset.set(option, case[2][option])
		platform.export_pack(preset, false, ProjectSettings.globalize_path("res://out/game.pck"))
		found.append([])
		for index in platform.get_message_count():
			if platform.get_message_type(index) == platform.EXPORT_MESSAGE_ERROR:
				found[-1].append(platform.get_message_text(index))
	write("res://out/found.txt", var_to_str(found))
	get_tree().quit()
func write(path, text):
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text)
	file.close()
"""
const WINDOWS := 'windows.x86_64.single = "bin/some"'
const WEB := 'web.nothreads.wasm32.single = "bin/some"'
const ARCHITECTURE := "binary_format/architecture"
const EXTENSIONS := "variant/extensions_support"
const THREADS := "variant/thread_support"
const DOUBLE := {"custom_template/release": "godot.windows.template_release.double.x86_64.exe"}
## Each case has a platform, a line of the manifest, options, and the parts of its one error.
const CASES := [
	["Windows", WINDOWS, {}, []],
	["Windows", "", {}, ["(x86_64)", "libraries only for editor", "zip"]],
	["Windows", WINDOWS, {ARCHITECTURE: "arm64"}, ["(arm64)", "windows.x86_64", "architectures"]],
	["Windows", 'windows = "bin/gone"', {}, ["(x86_64)", "wsrf/bin/gone is missing", "zip"]],
	["Windows", WINDOWS, DOUBLE, ["(x86_64)", "single precision"]],
	["Web", WEB, {EXTENSIONS: true}, []],
	["Web", WEB, {}, ["Web (wasm32)", "Switch on Extensions Support"]],
	["Web", WEB, {EXTENSIONS: true, THREADS: true}, ["(wasm32)", "Switch off Thread Support"]],
	["MacOS", 'macos = "bin/some"', {}, []],
	["MacOS", 'macos.arm64 = "bin/arm64"', {ARCHITECTURE: "arm64"}, []],
	["MacOS", 'macos.arm64 = "bin/arm64"', {}, ["macOS (x86_64)", "macos.arm64", "zip"]],
	["MacOS", 'macos = "bin/arm64"', {}, ["macOS (x86_64)", "only for arm64", "zip"]],
]

var project := ProjectSettings.globalize_path("res://../game_%d/" % Time.get_ticks_usec())


## The project has only the editor's library. It has no scripts, so that an export is quick.
func before_each():
	timeout_seconds = 600
	var files := Array(DirAccess.get_files_at("res://addons/wsrf/bin"))
	var library: String = files.filter(func(file): return file.ends_with(".so"))[0]
	write_file(project + "project.godot", "")
	write_file(project + "addons/wsrf/wsrf.gdextension", MANIFEST % library)
	write_file(project + "addons/wsrf/bin/some", "a library")
	DirAccess.copy_absolute(
		"res://addons/wsrf/bin/" + library, project + "addons/wsrf/bin/" + library
	)
	write_file(project + ".godot/extension_list.cfg", "res://addons/wsrf/wsrf.gdextension\n")
	write_file(project + "out/.gdignore", "")


func export(mode, file, left_out := ""):
	var values = [left_out, OS.get_environment("WSRF_TEMPLATES"), Engine.get_architecture_name()]
	write_file(project + "export_presets.cfg", PRESET % values)
	return start_godot(project, [mode, "Linux", "out/" + file])


func test_an_export_with_no_library_fails_on_the_command_line():
	var error := "ERROR: WSRF: The game would not run, since WSRF has no library for this export to "
	error += "Linux (%s)" % Engine.get_architecture_name()
	var process = export("--export-release", "game")
	assert_eq(await process.finished(), 1)
	assert_has(process.errors, error)
	assert_has(process.errors, 'Project export for preset "Linux" failed')

	process = export("--export-pack", "game.pck")
	assert_eq(await process.finished(), 1)
	assert_has(process.errors, error)


func test_an_export_that_leaves_wsrf_out_needs_no_library():
	write_file(project + "main.gd", "extends Node")
	var process = export("--export-release", "game", "addons/wsrf/*")
	assert_eq(await process.finished(), 0)
	assert_eq(process.trouble(), PackedStringArray())


func test_the_error_names_the_platform_the_architecture_and_the_remedy():
	var enabled = '[editor_plugins]\nenabled=PackedStringArray("res://addons/other/plugin.cfg")'
	var about = '[plugin]\nname="Other"\ndescription=""\nauthor=""\nversion="1"\nscript="other.gd"'
	write_file(project + "project.godot", enabled)
	write_file(project + "addons/other/plugin.cfg", about)
	write_file(project + "addons/other/other.gd", EXPORTER)
	write_file(project + "cases.txt", var_to_str(CASES))
	var thin := FileAccess.open(project + "addons/wsrf/bin/arm64", FileAccess.WRITE)
	thin.store_buffer("cffaedfe0c000001".hex_decode())
	thin.close()
	var process = start_godot(project, ["--editor"])
	assert_eq(await process.finished(), 0, process.errors)

	var found = str_to_var(FileAccess.get_file_as_string(project + "out/found.txt"))
	for index in CASES.size():
		var parts = CASES[index][3]
		assert_eq(found[index].size(), 1 if parts else 0, str(CASES[index], found[index]))
		for part in parts:
			assert_has("".join(found[index]), part)

extends SceneTree
## The start of each process that Playtest runs. The one argument is the folder of its mailbox.

const Autoloads := preload("../autoloads.gd")
const Reporter := preload("reporter.gd")

const FOLDER := "res://addons/wsrf/editor/playtest/game/"
const SETTINGS: Dictionary[String, Variant] = {
	"wsrf/game/continue_on_start": false,
	"wsrf/save/load_on_start": false,
	"wsrf/save/save_on_quit": false,
	# A game may have named a folder outside user://.
	"wsrf/save/directory": "user://wsrf",
	"wsrf/save/resume_in_place": true,
	"wsrf/save/screenshots": false,
	"wsrf/travel/threaded_loading": false,
	"wsrf/ui/fade_seconds": 0.0,
	"wsrf/ui/pause_game": false,
}

var _reporter: Reporter
var _part: RefCounted


func _init() -> void:
	var folder := "".join(OS.get_cmdline_user_args()).uri_decode().simplify_path()
	if folder.is_empty() or not OS.get_user_data_dir().simplify_path().begins_with(folder + "/"):
		Autoloads.drop()
		Autoloads.keep_wsrf_idle()
		push_error("Playtest got no user:// of its own, so it did not run the game.")
		return
	_reporter = Reporter.new(folder)
	_reporter.job.loads_in_place = ProjectSettings.get_setting("wsrf/save/load_on_start")
	for setting in SETTINGS:
		ProjectSettings.set_setting(setting, SETTINGS[setting])


func _initialize() -> void:
	if _reporter == null:
		quit(2)
		return
	# Each part is a script of its name. Compiling them all would slow every start.
	var script: GDScript = load(FOLDER + _reporter.job.part + ".gd")
	if not script.can_instantiate():
		quit(2)
		return
	_part = script.new(_reporter)
	process_frame.connect(_reporter.beat)
	_reporter.finish(await _part.call("run"))
	quit()

extends SceneTree
## Playtest for a game's CI. It exits with 1 if it finds an error, and 2 if it is misused.

const Autoloads := preload("playtest/autoloads.gd")
const Session := preload("playtest/session.gd")

const USAGE := "godot --headless -s addons/wsrf/editor/playtest.gd -- [--json] [--fix] [scene...]"

var _session: Session
var _options: PackedStringArray = []


func _init() -> void:
	# This process has the player's own user://, so it runs none of the game's code.
	Autoloads.drop()
	Autoloads.keep_wsrf_idle()


func _initialize() -> void:
	var scenes: PackedStringArray = []
	for argument in OS.get_cmdline_user_args():
		var path := ProjectSettings.localize_path(argument)
		if argument in ["--json", "--fix"]:
			_options.append(argument)
		elif ResourceLoader.exists(path, "PackedScene"):
			scenes.append(ResourceUID.ensure_path(path))
		else:
			printerr("%s is neither an option nor a scene.\nUsage: %s" % [argument, USAGE])
			quit(2)
			return
	_session = Session.new(scenes, "--fix" in _options)


func _process(_delta: float) -> bool:
	if _session and _session.step():
		OS.delay_msec(20)
	elif _session:
		_report()
		_session = null
	return false


func _report() -> void:
	var as_json := "--json" in _options
	var errors := 0
	var rows: Array[Dictionary] = []
	for finding in _session.findings:
		errors += int(finding.severity == finding.ERROR)
		rows.append(finding.to_dictionary())
		if not as_json:
			print("%s: %s" % [finding.severity, finding])
		if not as_json and finding.fix_label:
			print("  %s: %s" % ["Fixed" if finding.is_fixed else "Fix", finding.fix_label])
	if as_json:
		print(JSON.stringify(rows, "", false))
	else:
		print("Errors: %d. Warnings: %d." % [errors, rows.size() - errors])
	quit(1 if errors else 0)

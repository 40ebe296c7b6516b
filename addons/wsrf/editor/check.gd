extends SceneTree
## Health Check for a game's CI. It exits with 1 if it finds an error, and 2 if it is misused.

const USAGE := "godot --headless -s addons/wsrf/editor/check.gd -- [--json] [scene...]"


func _init() -> void:
	# This is a game's process, but it must leave the player's saves alone.
	ProjectSettings.set_setting("wsrf/game/continue_on_start", false)
	ProjectSettings.set_setting("wsrf/save/load_on_start", false)
	ProjectSettings.set_setting("wsrf/save/save_on_quit", false)


func _initialize() -> void:
	# Scripts that name an autoload compile only once the autoloads are there.
	_check.call_deferred()


func _check() -> void:
	var scenes: PackedStringArray = []
	var as_json := false
	for argument in OS.get_cmdline_user_args():
		var path := ProjectSettings.localize_path(argument)
		if argument == "--json":
			as_json = true
		elif ResourceLoader.exists(path, "PackedScene"):
			scenes.append(ResourceUID.ensure_path(path))
		else:
			printerr("%s is neither an option nor a scene.\nUsage: %s" % [argument, USAGE])
			quit(2)
			return

	const HealthCheck := preload("health/health_check.gd")
	var check := HealthCheck.new()
	var findings := check.of_files(scenes) if scenes else check.of_project()
	var errors := 0
	var rows: Array[Dictionary] = []
	for finding in findings:
		errors += int(finding.severity == finding.ERROR)
		rows.append(finding.to_dictionary())
		if not as_json:
			print("%s: %s" % [finding.severity, finding])
	if as_json:
		print(JSON.stringify(rows, "", false))
	else:
		print("Errors: %d. Warnings: %d." % [errors, findings.size() - errors])
	quit(1 if errors else 0)

extends RefCounted
## Keeps a process that Godot starts for a script away from the saves. Call these in `_init`.


static func names() -> PackedStringArray:
	var found: PackedStringArray = []
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("autoload/"):
			found.append(setting.name.trim_prefix("autoload/"))
	return found


## The game's autoloads are then never made.
static func drop() -> void:
	for name in names():
		ProjectSettings.set_setting("autoload/" + name, null)


## WSRF then loads nothing at the start, saves nothing at the end, and runs no script of the game.
static func keep_wsrf_idle() -> void:
	ProjectSettings.set_setting("wsrf/game/continue_on_start", false)
	ProjectSettings.set_setting("wsrf/save/load_on_start", false)
	ProjectSettings.set_setting("wsrf/save/save_on_quit", false)
	ProjectSettings.set_setting("wsrf/bridge/script", "")
	ProjectSettings.set_setting("wsrf/ui/presenter", "")
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray())

@tool
extends RefCounted
## Whether the game already uses the interact key on a node, so that one press would do two things.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const Patterns := preload("patterns.gd")

const OFFER := "Leave interaction to the game"
const REMEDY := "Coming near then activates the site, and WSRF.interact(self) opens its menu."
const COMMENT := "(?m)^\\s*#.*"
## How a node waits for a player who reads the key itself.
const ANSWERS := "(?i)interact|func (activate|use)\\("


## A sentence that says so, or "" if it does not.
static func describe(node: Node, project: Project) -> String:
	var reads := _reading_pattern()
	var is_answering := false
	for part in Nodes.parts_of(node):
		var source := Patterns.of(COMMENT).sub(Nodes.source_of(part), "", true)
		if Patterns.matches(reads, source):
			return "A script of %s already reads the interact key." % node.name
		is_answering = is_answering or Patterns.matches(ANSWERS, source + str(part.get_groups()))
	if is_answering and project.any_script_matches(reads):
		return "The game already uses the interact key on %s." % node.name
	return ""


## Matches a script that reads WSRF's action, or another one on the same key or button.
static func _reading_pattern() -> String:
	var own: String = ProjectSettings.get_setting("wsrf/input/interact_action")
	var inputs := _inputs_of("input/" + own)
	if not ProjectSettings.has_setting("input/" + own):
		inputs = [KEY_E, -1 - JOY_BUTTON_Y]
	var actions: PackedStringArray = [own]
	for setting in ProjectSettings.get_property_list():
		var is_games: bool = setting.name.begins_with("input/") and "/ui_" not in setting.name
		if is_games and _inputs_of(setting.name).any(inputs.has):
			actions.append(setting.name.trim_prefix("input/"))
	var pattern := "(?i)is_?action\\w*\\(\\s*&?[\"'](\\Q%s\\E)[\"']" % "\\E|\\Q".join(actions)
	return pattern + ("|\\bKEY_E\\b" if KEY_E in inputs else "")


## An action's keys, and its pad buttons as negative numbers.
static func _inputs_of(setting: String) -> Array[int]:
	var inputs: Array[int] = []
	for event: InputEvent in ProjectSettings.get_setting(setting, {}).get("events", []):
		if event is InputEventKey:
			inputs.append(event.physical_keycode if event.physical_keycode else event.keycode)
		elif event is InputEventJoypadButton:
			inputs.append(-1 - event.button_index)
	return inputs

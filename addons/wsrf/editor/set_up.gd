extends SceneTree
## Set Up Game without a window. It exits with 1 if it can't change a file, and 2 if it is misused.

const USAGE := "godot --headless -s addons/wsrf/editor/set_up.gd -- [--apply | --undo] [--json]"
const OPTIONS: PackedStringArray = ["--apply", "--json", "--undo"]
## This is a game's process, which runs one frame at the end. It must leave the saves alone.
const IDLE: Dictionary[String, Variant] = {
	"wsrf/game/continue_on_start": false,
	"wsrf/save/load_on_start": false,
	"wsrf/save/save_on_quit": false,
	"wsrf/save/autoloads": [],
}

var _lines: PackedStringArray = []


func _init() -> void:
	# What the game's scripts print would spoil the JSON.
	Engine.print_to_stdout = false
	# A scene that lacks a texture can still be marked, as in the editor.
	ResourceLoader.set_abort_on_missing_resources(false)


## The autoloads exist by now, which scripts need to compile, but they have not entered the tree.
## They never do, since they might load or save the game.
func _initialize() -> void:
	var autoloads := root.get_children().filter(
		func(node: Node) -> bool: return ProjectSettings.has_setting("autoload/" + node.name)
	)
	for autoload: Node in autoloads:
		root.remove_child(autoload)
	var code := _run(OS.get_cmdline_user_args())
	for setting in IDLE:
		ProjectSettings.set_setting(setting, IDLE[setting])
	for autoload: Node in autoloads:
		autoload.free()
	Engine.print_to_stdout = true
	for line in _lines:
		print(line)
	Engine.print_to_stdout = false
	quit(code)


func _run(arguments: PackedStringArray) -> int:
	for argument in arguments:
		if argument not in OPTIONS:
			return _misused("%s is no option." % argument)
	for argument in OS.get_cmdline_args():
		if argument in OPTIONS:
			return _misused("%s must come after a lone --." % argument)
	if "--undo" in arguments:
		return _undo() if arguments.size() == 1 else _misused("--undo takes no other option.")
	return _set_up("--apply" in arguments, "--json" in arguments)


func _set_up(applies: bool, as_json: bool) -> int:
	const Plan := preload("apply/plan.gd")
	const Proposal := preload("evidence/proposal.gd")
	const Survey := preload("evidence/survey.gd")
	var survey := Survey.new()
	var proposals := survey.finish()
	for path in survey.unread:
		printerr("%s was not read: %s" % [path, survey.unread[path]])
	var sure := proposals.filter(func(proposal: Proposal) -> bool: return proposal.sure)
	var rows: Array[Dictionary] = []
	for proposal in proposals:
		rows.append(proposal.to_dictionary())
		_lines.append(_describe(rows[-1]))
	_lines.append("Sure: %d. Unsure: %d." % [sure.size(), proposals.size() - sure.size()])
	var errors: PackedStringArray = []
	if applies:
		var plan := Plan.new(sure)
		errors = plan.apply()
		_lines.append_array(plan.notes())
		if plan.changes.files and not errors:
			_lines.append("Files changed: %d. --undo takes it back." % plan.changes.files.size())
	if as_json:
		_lines = [JSON.stringify(rows, "", false)]
	return _report(errors)


func _undo() -> int:
	const Changes := preload("apply/changes.gd")
	var changes: Changes = Changes.last()
	if changes == null:
		return _report(["There is nothing to take back."])
	var errors := changes.take_back()
	if errors.is_empty():
		_lines.append("Files put back: %d." % changes.files.size())
	return _report(errors)


static func _describe(row: Dictionary) -> String:
	var place: String = row.scene if row.node == "." else "{scene}, {node}".format(row)
	var text := "%s: %s: %s. %s" % ["sure" if row.sure else "unsure", place, row.role, row.reason]
	var values: Dictionary = row.get("values", {})
	for property: String in values:
		text += "\n    %s = %s" % [property, JSON.stringify(values[property])]
	var sides := {"-": row.old_text, "+": row.new_text} if "line" in row else {}
	for side: String in sides:
		var lines: PackedStringArray = sides[side].split("\n")
		for at in lines.size():
			text += "\n    %d %s %s" % [row.line + at, side, lines[at].strip_edges()]
	for edit: Dictionary in row.get("edits", []):
		text += "\n" + _describe(edit).indent("    ")
	return text


static func _report(errors: PackedStringArray) -> int:
	if errors:
		printerr("\n".join(errors), "\nNo file was changed.")
	return 1 if errors else 0


static func _misused(fault: String) -> int:
	printerr("%s\nUsage: %s" % [fault, USAGE])
	return 2

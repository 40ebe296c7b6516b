@tool
extends RefCounted
## The script changes that go with a row: where the game's own code would work against it.

const Game := preload("game.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Source := preload("source.gd")

const RELOAD := "get_tree\\(\\)\\.reload_current_scene(\\.call_deferred)?\\(\\)"
const USES := "^_?(on_)?(player_)?(interact|activate|use|rest|sit)$"
const RETURNS := "^[^\\n]*->\\s*(?!void)\\w"
const FREES := "(?<![\\w.])(self\\.)?queue_free\\(\\)"
## A call that opens a scene or loads a save, as a whole statement.
const OPENS := (
	"(?i)(?<=^|\\s)(await )?[\\w.()]*(change_scene|(load|change|goto|start|new|continue)_?\\w*"
	+ "(level|scene|game))\\w*(\\.call_deferred)?(\\((?:[^()]++|(?-1))*\\))(?=\\s*(#|$))"
)
const CONTINUES := "(?i)(^|_)(continue|load|resume)_?(game|save|button|btn|pressed|$)"
const STARTS := "(?i)(^|_)(start|new|play)_?(game|button|btn|pressed)"

var _game: Game


func _init(game: Game) -> void:
	_game = game


## A reload would now leave the dead enemies dead, so the site must rest instead.
func for_site(source: Source) -> Array[Proposal]:
	if source == null or not source.says(RELOAD):
		return []
	var why := "Its script reloads the level, which no longer brings enemies back. "
	for name in source.functions:
		# What leads up to the reload, such as a fade, counts on it. So all of that is left out.
		if Patterns.matches(USES, name) and not Patterns.matches(RETURNS, source.functions[name]):
			why += "The new line opens the site's menu instead."
			return _edit(source, name, true, why, _in_place_of_all.bind("WSRF.interact(self)"))
	var edits: Array[Proposal] = []
	var rests := _in_place_of.bind(RELOAD, "WSRF.rest(self)")
	for name in source.functions:
		edits.append_array(_edit(source, name, true, why + "The new line rests instead.", rests))
	return edits


## An enemy that notes its death in an autoload would free itself again after each reset.
func for_enemy(source: Source) -> Array[Proposal]:
	var ready: String = source.functions.get("_ready", "") if source else ""
	for name: String in _game.uses.autoloads if Patterns.matches(FREES, ready) else {}:
		var uses := "\\b%s\\." % name
		for function in source.functions:
			var body := source.functions[function]
			if function != "_ready" and Patterns.matches(FREES, body):
				if Patterns.matches(uses, body) and Patterns.matches(uses, ready):
					var why := "%s remembers its death. Tick this, or it never returns." % name
					return _edit(source, "_ready", false, why, _in_place_of.bind(FREES, "pass"))
	return []


## The buttons of a title screen, which know nothing of WSRF's saves.
func for_title(source: Source) -> Array[Proposal]:
	var edits: Array[Proposal] = []
	for name: String in source.functions if source else {}:
		var continues := Patterns.matches(CONTINUES, name)
		if continues or Patterns.matches(STARTS, name):
			var call := "WSRF.continue_game()" if continues else "WSRF.start_game()"
			var why := "Tick this to let the button %s."
			why = why % ("continue from WSRF's save" if continues else "begin a new game of WSRF's")
			edits.append_array(_edit(source, name, false, why, _in_place_of.bind(OPENS, call)))
	return edits


## `change` makes a function's new lines from its old ones, as many as there were.
func _edit(
	source: Source, function: String, sure: bool, reason: String, change: Callable
) -> Array[Proposal]:
	var head := "(?m)^func %s\\((?:[^()]|\\([^()]*\\))*\\)[^\\n]*:[ \\t]*\\n" % function
	while source and not Patterns.matches(head, source.own_code):
		source = source.base
	if source == null or source.path.get_extension() != "gd" or "/addons/" in source.path:
		return []
	var found := Patterns.of(head + "((?:[ \\t].*\\n?|\\n)*)").search(source.own_code)
	var start := source.own_code.left(found.get_start(1)).count("\n")
	var length := found.get_string(1).strip_edges(false).count("\n") + 1
	var lines := _game.project.text(source.path).replace("\r", "").split("\n")
	var old := lines.slice(start, start + length)
	var made: PackedStringArray = change.call(old.duplicate())
	var changed := range(length).filter(func(at: int) -> bool: return old[at] != made[at])
	if changed.is_empty() or "WSRF." in found.get_string(1):
		return []
	var edit := Proposal.new(source.path, function, Proposal.EDIT, sure, reason)
	edit.line = start + changed[0] + 1
	edit.old_text = "\n".join(old.slice(changed[0], changed[-1] + 1))
	edit.new_text = "\n".join(made.slice(changed[0], changed[-1] + 1))
	return [edit]


static func _in_place_of(
	lines: PackedStringArray, pattern: String, code: String
) -> PackedStringArray:
	for at in lines.size():
		if _is_code(lines[at]):
			lines[at] = Patterns.of(pattern).sub(lines[at], code)
	return lines


## The old statements stay as comments.
static func _in_place_of_all(lines: PackedStringArray, code: String) -> PackedStringArray:
	for at in lines.size():
		if _is_code(lines[at]):
			lines[at] = Patterns.of("^\\s*").sub(
				lines[at], "${0}%s# " % (code + "  " if code else "")
			)
			code = ""
	return lines


static func _is_code(line: String) -> bool:
	return line.strip_edges().left(1) not in ["", "#"]

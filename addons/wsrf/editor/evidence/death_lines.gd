@tool
extends RefCounted
## Finds the lines that reload or leave the scene at a death, and writes what replaces each.

const Causes := preload("death_causes.gd")
const Game := preload("game.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Resources := preload("resources.gd")
const Section := preload("section.gd")
const Source := preload("source.gd")

const CALL := "WSRF.report_death"
const TREE := "(?:[\\w.]+\\.)?(?:get_tree\\(\\)|get_main_loop\\(\\)|\\b_?(?:scene_)?tree)\\."
const ARGUMENTS := "(\\((?:[^()]++|(?-1))*\\))"
## In a scene file, the quotes of a built-in script have a backslash.
const DEFERRED := "call_deferred(?=\\(\\s*&?\\\\?[\"']%s)"
const RELOAD := "reload_current_scene"
const CHANGE := "change_scene_to_(?:file|packed)"
const GAME_OVER := "(?i)[\\w.$%]+\\.(?:show|open|display)_?(?:game_?over|death)\\w*\\(\\s*\\)"
const LAST_LIFE := "(?i)lives|continues|tries|attempts"
const REASONS: Dictionary[Causes.Cause, String] = {
	Causes.Cause.UNKNOWN: "It %s, but nothing shows that a death leads here.",
	Causes.Cause.RETRY: "It %s when the player chooses to try again after a death.",
	Causes.Cause.TOUCH: "It %s at a touch, which seems to be a death.",
	Causes.Cause.HAZARD: "It %s when the player falls or touches something deadly.",
	Causes.Cause.DEATH: "It %s when the player dies.",
}

var proposals: Array[Proposal] = []
## Whether the player's own death is reported by a line, as it is or once that is replaced.
var is_death_reported := false

var _game: Game
var _causes: Causes
var _is_level: Callable


func _init(game: Game, is_level: Callable) -> void:
	_game = game
	_causes = Causes.new(game.scenes.sources.all)
	_is_level = is_level


func add_script(source: Source) -> void:
	var of_note := "|".join([RELOAD, CHANGE, CALL, GAME_OVER])
	if source.path.begins_with("res://addons/") or not Patterns.matches(of_note, source.own_code):
		return
	var lines := source.own_code.split("\n")
	for index in lines.size():
		if Patterns.matches(of_note, lines[index]):
			_add_line(source, index, Causes.context_of(lines, index))


func _add_line(source: Source, index: int, context: PackedStringArray) -> void:
	var line := context[0]
	var target := Resources.locate(Patterns.group("[\"']([^\"']*://[^\"']*)", line), source.path)
	var reloads := RELOAD in line or "current_scene.scene_file_path" in line
	# The name of a game-over scene in the line says nothing of how the line is reached.
	context[0] = _replaced(line).replace(CALL, "")
	var cause := _causes.of(source, context)
	if CALL in line:
		is_death_reported = is_death_reported or cause in [Causes.Cause.DEATH, Causes.Cause.RETRY]
		return
	if (
		_replaced(line) == line
		or cause < (Causes.Cause.UNKNOWN if reloads else Causes.Cause.HAZARD)
	):
		return
	var proposal := Proposal.new(source.path, Causes.function_of(context), Proposal.DEATH_LINE)
	var restarts: bool = reloads or _is_level.call(target)
	var what := "reloads the scene" if restarts else "shows another screen"
	proposal.reason = REASONS[cause] % what + " The new line respawns the player instead."
	_quote(proposal, source, index)
	# A screen that follows the last of several lives ends the game, which a respawn would not.
	var is_the_end := not restarts and Patterns.matches(LAST_LIFE, "\n".join(context))
	proposal.sure = cause >= Causes.Cause.TOUCH and not is_the_end
	if Patterns.matches("(=|\\bif|\\bassert\\()\\s*WSRF", proposal.new_text):
		proposal.sure = false
		proposal.reason += " The script uses the result, which would be a ticket."
	is_death_reported = is_death_reported or (proposal.sure and cause == Causes.Cause.DEATH)
	proposals.append(proposal)


func _quote(proposal: Proposal, source: Source, index: int) -> void:
	var lines := _game.project.text(source.path).replace("\r", "").split("\n")
	proposal.line = _first_line(source, lines) + index + 1
	proposal.old_text = lines[proposal.line - 1]
	proposal.new_text = _replaced(proposal.old_text)


## Where a script's text begins in its file, from 0.
static func _first_line(source: Source, lines: PackedStringArray) -> int:
	var length := source.own_code.count("\n") + 1
	for start in 0 if source.path.get_extension() == "gd" else lines.size():
		if lines[start].begins_with('script/source = "'):
			var text := "\n".join(lines.slice(start, start + length))
			var quoted := Patterns.group("(%s)" % Section.QUOTED, text)
			if Source.new("", Section.unquote(quoted)).own_code == source.own_code:
				return start
	return 0


static func _replaced(line: String) -> String:
	var method := "(?:%s|%s)" % [RELOAD, CHANGE]
	var call := "%s(?:%s(?:\\.call_deferred)?|%s)%s" % [TREE, method, DEFERRED % method, ARGUMENTS]
	var forms := {call: CALL + "()", TREE + RELOAD + "\\b(?!\\.)": CALL, GAME_OVER: CALL + "()"}
	for pattern: String in forms:
		if Patterns.matches(pattern, line):
			return Patterns.of(pattern).sub(line, forms[pattern])
	return line

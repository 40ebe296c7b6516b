@tool
extends RefCounted
## Finds the lines that reload the scene at a death, and writes what replaces each.

## How the line is reached, the weakest first.
enum Cause { CHOICE, UNKNOWN, RETRY, HAZARD, DEATH }

const Game := preload("game.gd")
const Habits := preload("habits.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Source := preload("source.gd")

const TREE := "(?:[\\w.]+\\.)?(?:get_tree\\(\\)|Engine\\.get_main_loop\\(\\)|\\b_?(?:scene_)?tree)\\."
## In a scene file, the quotes of a built-in script have a backslash.
const RELOAD := (
	TREE
	+ "(?:reload_current_scene(?:\\.call_deferred)?\\(\\s*\\)"
	+ "|call_deferred\\(&?\\\\?[\"']reload_current_scene\\\\?[\"']\\)"
	+ "|change_scene_to_file(?:\\.call_deferred)?\\((?:get_tree\\(\\)\\.)?current_scene"
	+ "\\.scene_file_path\\))"
)
const CALLABLE := TREE + "reload_current_scene\\b"
const DEATH := (
	"(?i)(?<![a-z])(die[ds]?|dead|death|dying|kill(ed)?|game_?over|respawn\\w*|lose|lost"
	+ "|defeat(ed)?|no_health|depleted|perish)(?![a-z])|(health|hp|lives|life|hearts)\\w*\\s*(<=?"
	+ "|==)\\s*[01]\\b"
)
const FALL := "(?i)(position|origin)\\.y\\s*[<>]|(?<![a-z])(fell|fall|out_of_bounds|pit|void)(?![a-z])"
const CHOICE := "(?i)is_action|key_?pressed|keycode|_pressed|button|_input\\b"
const VICTORY := "(?i)(?<![a-z])(win|won|victory|complete[d]?|finish|goal|next_level|new_game)(?![a-z])"
const HAZARD := "(?i)kill|death|dead|hazard|spike|lava|trap|pit|fall|void|enemy|water|damage|hurt"
const REASONS: Dictionary[Cause, String] = {
	Cause.UNKNOWN: "It reloads the scene, but nothing shows that a death leads here.",
	Cause.RETRY: "It reloads the scene when the player chooses to try again after a death.",
	Cause.HAZARD: "It reloads the scene when the player falls or touches something deadly.",
	Cause.DEATH: "It reloads the scene when the player dies.",
}

var proposals: Array[Proposal] = []
## Whether the player's own death is reported by a line, as it is or once that is replaced.
var is_death_reported := false

var _game: Game


func _init(game: Game) -> void:
	_game = game


func add_script(source: Source) -> void:
	var code := source.own_code
	var is_of_note := "reload_current_scene" in code or "scene_file_path" in code
	if not (is_of_note or "report_death" in code) or source.path.begins_with("res://addons/"):
		return
	var lines := code.split("\n")
	for index in lines.size():
		var reports := "WSRF.report_death" in lines[index]
		if not reports and _replaced(lines[index]) == lines[index]:
			continue
		var context := _context(lines, index)
		var cause := _cause(source, context, {})
		if cause == Cause.DEATH or (cause == Cause.RETRY and reports):
			is_death_reported = true
		if not reports and cause != Cause.CHOICE:
			_propose(source, index, context, cause)


func _propose(source: Source, index: int, context: PackedStringArray, cause: Cause) -> void:
	var lines := _game.project.text(source.path).replace("\r", "").split("\n")
	var at := index + _first_line(source, lines)
	var proposal := Proposal.new(source.path, _name_in(context), Proposal.DEATH_LINE)
	proposal.sure = cause >= Cause.HAZARD
	proposal.reason = REASONS[cause] + " A reload would bring back what is gone for good."
	proposal.line = at + 1
	proposal.old_text = lines[at]
	proposal.new_text = _replaced(lines[at])
	if Patterns.matches("(=|\\bif|\\bassert\\()\\s*WSRF", proposal.new_text):
		proposal.sure = false
		proposal.reason += " The script uses the result, which would be a ticket."
	proposals.append(proposal)


## Where a script's text begins in its file, from 0.
static func _first_line(source: Source, lines: PackedStringArray) -> int:
	if source.path.get_extension() == "gd":
		return 0
	var wanted := source.own_code.split("\n")
	for start in lines.size() - wanted.size() + 1:
		if lines[start].begins_with('script/source = "'):
			var text := "\n".join(lines.slice(start, start + wanted.size()))
			var quoted := Patterns.group("(%s)" % Game.Scenes.Section.QUOTED, text)
			if Source.new("", Game.Scenes.Section.unquote(quoted)).own_code == source.own_code:
				return start
	return 0


static func _replaced(line: String) -> String:
	var called := Patterns.of(RELOAD).sub(line, "WSRF.report_death()")
	return Patterns.of(CALLABLE).sub(line, "WSRF.report_death") if called == line else called


## The line, the conditions that it stands under, and last the head of its function.
static func _context(lines: PackedStringArray, index: int) -> PackedStringArray:
	var context: PackedStringArray = [lines[index]]
	var depth := _indent(lines[index])
	while index > 0 and depth > 0:
		index -= 1
		if lines[index].strip_edges() and _indent(lines[index]) < depth:
			depth = _indent(lines[index])
			context.append(lines[index])
	return context


static func _indent(line: String) -> int:
	return line.length() - line.strip_edges(true, false).length()


static func _name_in(context: PackedStringArray) -> String:
	return Patterns.group("(?:func|var)\\s+(\\w+)", context[-1])


## `seen` has the functions whose callers were followed already.
func _cause(source: Source, context: PackedStringArray, seen: Dictionary) -> Cause:
	var text := "\n".join(context).to_snake_case()
	var name := _name_in(context)
	var raw := "\n".join(context)
	var is_about_death := Patterns.matches(DEATH, raw) or Patterns.matches(DEATH, text)
	var title := " ".join(source.names).to_snake_case()
	if Patterns.matches(CHOICE, raw):
		return Cause.RETRY if is_about_death or Patterns.matches(DEATH, title) else Cause.CHOICE
	if Patterns.matches(VICTORY, text) and not is_about_death:
		return Cause.CHOICE
	var is_touch := Patterns.matches(Habits.TOUCH, raw)
	var is_zone := source.native.begins_with("Area") and source.says(Habits.TOUCH)
	if is_about_death:
		return Cause.HAZARD if is_touch or is_zone else Cause.DEATH
	if Patterns.matches(FALL, raw):
		return Cause.HAZARD
	if is_touch or is_zone:
		var is_deadly := Patterns.matches(HAZARD, title + text) or source.says(DEATH)
		var is_goal := Patterns.matches(VICTORY, title) or source.says(Habits.LEADS_AWAY)
		return Cause.UNKNOWN if is_goal and not is_deadly else Cause.HAZARD
	return _cause_of_callers(source, name, seen)


func _cause_of_callers(source: Source, name: String, seen: Dictionary) -> Cause:
	if name.is_empty() or [source, name] in seen:
		return Cause.UNKNOWN
	seen[[source, name]] = true
	var causes: Array[Cause] = []
	var own := "(?<!func )\\b%s\\b" % name
	if "timeout" in name:
		own += "|\\.start\\("
	elif "animation" in name and "finished" in name:
		own += "|\\.play\\("
	for other in _game.scenes.sources.all:
		var pattern := own if other == source else '[."]%s\\b' % name
		if other != source and (name.begins_with("_") or name not in other.own_code):
			continue
		var lines := other.own_code.split("\n")
		for index in lines.size():
			if Patterns.matches(pattern, lines[index]):
				causes.append(_cause(other, _context(lines, index), seen))
	if causes.is_empty():
		var is_screen := Patterns.matches(DEATH, " ".join(source.names).to_snake_case())
		return Cause.RETRY if is_screen else Cause.UNKNOWN
	return causes.max()

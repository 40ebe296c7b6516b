@tool
extends RefCounted
## Says what leads to a line of a script, by its conditions, its function and that one's callers.

## The weakest first.
enum Cause { NONE, CHOICE, UNKNOWN, RETRY, TOUCH, HAZARD, DEATH }

const Habits := preload("habits.gd")
const Patterns := preload("../setup/patterns.gd")
const Source := preload("source.gd")

const DEATH := (
	"(?i)(?<![a-z])(die[ds]?|dead|death|dying|kill(ed)?|game_?over|respawn\\w*|lose|lost"
	+ "|defeat(ed)?|no_health|depleted|perish)(?![a-z])|(health|hp|lives|life|hearts)\\w*\\s*(<=?"
	+ "|==)\\s*[01]\\b"
)
const FALL := "(?i)(position|origin)\\.y\\s*[<>]|(?<![a-z])(fell|fall|out_of_bounds|pit)(?![a-z])"
const CHOICE := "(?i)is_action|key_?pressed|keycode|_pressed|button|_input\\b"
const VICTORY := (
	"(?i)(?<![a-z])(win|won|victory|completed?|finish|goal|flag|exit|portal|next_level"
	+ "|new_game)(?![a-z])"
)
const HAZARD := "(?i)kill|death|dead|hazard|spike|lava|trap|pit|fall|enemy|damage|hurt"
const FIXTURE := "(?m)^func (interact|activate|rest)\\("
const OTHERS := "(?i)(boss|enemy|enemies)\\w*(die|dead|death|defeat|kill)"
## A state machine calls these in whichever state it is, so their callers say nothing.
const HOOKS: PackedStringArray = ["enter", "exit", "update", "process"]

var _sources: Array[Source]
## The scripts that name a member of another, by that member's name.
var _users: Dictionary[String, Dictionary] = {}
## What leads to each function that was asked about, within its script and from others.
var _known: Dictionary[Array, Cause] = {}


func _init(sources: Array[Source]) -> void:
	_sources = sources


## The line, the conditions that it stands under, and last the head of its function.
static func context_of(lines: PackedStringArray, index: int) -> PackedStringArray:
	var context: PackedStringArray = [lines[index]]
	var depth := _indent(lines[index])
	while index > 0 and depth > 0:
		index -= 1
		# A bracket may close a head that began some lines above.
		if lines[index].strip_edges().left(1) not in ["", ")"] and _indent(lines[index]) < depth:
			depth = _indent(lines[index])
			context.append(lines[index])
	return context


static func function_of(context: PackedStringArray) -> String:
	return Patterns.group("(?:func|var)\\s+(\\w+)", context[-1])


func of(source: Source, context: PackedStringArray) -> Cause:
	var text := "\n".join(context)
	text += "\n" + text.to_snake_case()
	var title := " ".join(source.names).to_snake_case()
	var is_fixture := source.says(FIXTURE) and not source.native.begins_with("CharacterBody")
	var is_death := Patterns.matches(DEATH, text)
	is_death = is_death and not (is_fixture or Patterns.matches(OTHERS, text))
	var is_touch := Patterns.matches(Habits.TOUCH, text)
	is_touch = is_touch or (source.native.begins_with("Area") and source.says(Habits.TOUCH))
	var is_deadly := is_death or Patterns.matches(HAZARD, title + text) or source.says(DEATH)
	if Patterns.matches(CHOICE, text):
		return Cause.RETRY if is_death or Patterns.matches(DEATH, title) else Cause.CHOICE
	if not is_death and Patterns.matches(VICTORY, text + (title if is_touch else "")):
		return Cause.CHOICE
	if is_touch and not is_fixture:
		return Cause.HAZARD if is_deadly else Cause.TOUCH
	if is_death or Patterns.matches(FALL, text):
		return Cause.HAZARD if Patterns.matches(FALL, text) and not is_death else Cause.DEATH
	return _of_callers(source, function_of(context))


func _of_callers(source: Source, name: String) -> Cause:
	if name.is_empty():
		return Cause.UNKNOWN
	var own := "(?<!func )\\b%s\\b" % name
	if "timeout" in name:
		own += "|\\.start\\("
	elif "animation" in name and "finished" in name:
		own += "|\\.play\\("
	var causes := [_strongest([source, name], [source], own)]
	if not (name.begins_with("_") or name in HOOKS):
		causes.append(_strongest([name], _users_of(name), '[."]%s\\b' % name))
	# A script that is named for the death is a state of the player, or a game-over screen.
	if Patterns.matches(DEATH, " ".join(source.names).to_snake_case()):
		causes.append(Cause.RETRY if source.says("(?i)button") else Cause.DEATH)
	return Cause.UNKNOWN if causes.max() == Cause.NONE else causes.max()


## The strongest cause of the lines that match. A function that calls itself adds none.
func _strongest(key: Array, sources: Array, pattern: String) -> Cause:
	if key not in _known:
		_known[key] = Cause.NONE
		for source: Source in sources:
			var lines := source.own_code.split("\n")
			for index in lines.size():
				if Patterns.matches(pattern, lines[index]):
					_known[key] = maxi(_known[key], of(source, context_of(lines, index))) as Cause
	return _known[key]


func _users_of(name: String) -> Array:
	if _users.is_empty():
		for source in _sources:
			for found in Patterns.of('[."](\\w+)').search_all(source.own_code):
				_users.get_or_add(found.get_string(1), {})[source] = true
	return _users.get(name, {}).keys()


static func _indent(line: String) -> int:
	return line.length() - line.strip_edges(true, false).length()

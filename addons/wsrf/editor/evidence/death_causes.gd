@tool
extends RefCounted
## Says what leads to a line of a script, by its conditions, its function and that one's callers.

## The weakest first.
enum Cause { CHOICE, UNKNOWN, RETRY, TOUCH, HAZARD, DEATH }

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

var _sources: Array[Source]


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


## `seen` has the functions whose callers were followed already.
func of(source: Source, context: PackedStringArray, seen := {}) -> Cause:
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
	return _of_callers(source, function_of(context), seen)


func _of_callers(source: Source, name: String, seen: Dictionary) -> Cause:
	if name.is_empty() or [source, name] in seen:
		return Cause.UNKNOWN
	seen[[source, name]] = true
	var causes: Array[Cause] = []
	var own := "(?<!func )\\b%s\\b" % name
	if "timeout" in name:
		own += "|\\.start\\("
	elif "animation" in name and "finished" in name:
		own += "|\\.play\\("
	var is_hook := name.begins_with("_") or name in ["enter", "exit", "update", "process"]
	for other: Source in [source] if is_hook else _sources:
		var pattern := own if other == source else '[."]%s\\b' % name
		var lines := other.own_code.split("\n") if name in other.own_code else PackedStringArray()
		for index in lines.size():
			if Patterns.matches(pattern, lines[index]):
				causes.append(of(other, context_of(lines, index), seen))
	# A script that is named for the death is a state of the player, or a game-over screen.
	if Patterns.matches(DEATH, " ".join(source.names).to_snake_case()):
		causes.append(Cause.RETRY if source.says("(?i)button") else Cause.DEATH)
	return causes.max() if causes else Cause.UNKNOWN


static func _indent(line: String) -> int:
	return line.length() - line.strip_edges(true, false).length()

@tool
extends RefCounted
## Reads from a player's scripts what a rest refills, for `refilled_properties`.

const Nodes := preload("../nodes.gd")
const Patterns := preload("patterns.gd")

const VITAL := (
	"^_?(?:current_|cur_)?(health|hp|hit_?points|life|hearts|mana|mp|flasks?|estus|heals)"
	+ "(?:_count|_left|_charges|_points)?$"
)
const MOST := "(?:max|maximum|total|full)"
const NUMBERS: Array[int] = [TYPE_INT, TYPE_FLOAT, TYPE_NIL]


## Entries such as `hp = max_hp`, or `flasks` where the script names no maximum.
static func refills(actor: Node) -> PackedStringArray:
	var entries: PackedStringArray = []
	for vital in _all(actor):
		var entry := Nodes.member_path(actor, vital.part, vital.name)
		if vital.maximum:
			entry += " = " + Nodes.member_path(actor, vital.part, vital.maximum)
		entries.append(entry)
	return entries


## The maximums that a script raises in play, which must then outlast a death.
static func raised_maximums(actor: Node) -> PackedStringArray:
	var paths: PackedStringArray = []
	for vital in _all(actor):
		var raises := "(?m)^\\s+(self\\.)?%s\\s*[+*]=" % vital.maximum
		if vital.maximum and Patterns.matches(raises, Nodes.source_of(vital.part)):
			paths.append(Nodes.member_path(actor, vital.part, vital.maximum))
	return paths


## The property that an entry refills.
static func path_of(entry: String) -> String:
	return entry.get_slice("=", 0).strip_edges()


static func _all(actor: Node) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for part in Nodes.parts_of(actor):
		# A health bar only shows the health.
		if part is Control:
			continue
		var numbers := Nodes.variables_of(part).filter(_is_number)
		var names := numbers.map(func(variable: Dictionary) -> String: return variable.name)
		var constants := Nodes.constants_of(part.get_script()).keys()
		for name: String in names:
			var vital := Patterns.of(VITAL).search(name)
			if vital:
				var maximum := maximum_of(vital.get_string(1), names + constants)
				found.append({part = part, name = name, maximum = maximum})
	return found


static func _is_number(variable: Dictionary) -> bool:
	return variable.type in NUMBERS


static func maximum_of(word: String, names: Array) -> String:
	var stem := word.trim_suffix("s") + "s?(_count|_charges|_points)?"
	var pattern := "(?i)^_?({0}_?{1}|{1}_?{0})$".format([MOST, stem])
	for name: String in names:
		if Patterns.matches(pattern, name):
			return name
	return ""

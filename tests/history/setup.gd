extends RefCounted
## What game a history is played in. The seed picks its shape, so four seeds in a row cover all.

const Kinds := preload("kinds.gd")
const LEVELS := ["meadow", "cave", "tower"]
## The y of each level's streamed rooms.
const ROOMS := {west = 1000, east = 1080}
## The y of each point at which the player can stand, and the rooms that are loaded there.
const STANDS := {
	start = {y = 0, rooms = []},
	west = {y = 980, rooms = ["west"]},
	between = {y = 1040, rooms = ["west", "east"]},
	east = {y = 1100, rooms = ["east"]},
}

var number: int
var parts: Array
var flat: bool
var under_main: bool
var resumes_in_place: bool
## The level that has parameters, so that only WSRF can open it. Empty in most games.
var generated: String


func _init(seed_number: int, parts_on: Array) -> void:
	number = seed_number
	parts = parts_on
	flat = number % 2 == 1
	under_main = number % 4 >= 2
	resumes_in_place = number % 3 == 1
	generated = LEVELS[-1] if number % 5 in [2, 3] and "generated" in parts else ""


func _to_string() -> String:
	var shape := ["2D" if flat else "3D", "under a main scene" if under_main else "as scenes"]
	shape.append("loads lead to the " + ("player's place" if resumes_in_place else "checkpoint"))
	return "seed %d (%s)" % [number, ", ".join(shape)]


## The first level holds one thing of each kind, and each other place a third of the kinds.
func kinds_in(place: String, updated: bool) -> Array:
	var level := place.get_slice(".", 0)
	var turn := LEVELS.find(level) + places(level).find(place)
	var found := []
	for kind: String in Kinds.ALL:
		var rules: Dictionary = Kinds.ALL[kind]
		var is_on: bool = "parts" not in rules or any_on(rules.parts)
		var fits: bool = (flat or "flat" not in rules) and (updated or "patch" not in rules)
		if is_on and fits and (place == LEVELS[0] or Kinds.column(kind) % 3 == turn % 3):
			found.append(kind)
	return found


func parameters_of(level: String) -> Dictionary:
	return {seed = number} if level == generated else {}


func any_on(some_parts: Array) -> bool:
	return some_parts.any(func(part): return part in parts)


## A level, and those of its rooms that are loaded while the player stands there.
static func places(level: String, stand := "between") -> Array:
	return [level] + STANDS[stand].rooms.map(func(room): return "%s.%s" % [level, room])

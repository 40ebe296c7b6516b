@tool
extends RefCounted
## Reads from an actor's scripts how it dies, for `dies_when`.

const Nodes := preload("../nodes.gd")
const Patterns := preload("patterns.gd")

const SIGNAL := "(^|_)(died|dead|death|dying|defeated|killed|slain|destroyed|depleted|broken)($|_)"
## These signals tell of another's death, or of something else that ran out.
const OTHERS := "player|target|minion|summon|shield|armou?r|ammo|mana|stamina|poise|zone"
const FLAG := "^_?(is_|has_)?(dead|died|dying|defeated|killed|slain|destroyed|broken)$"
const STATE := "^_?(current_|cur_)?state$"


## Candidates for `dies_when`, the likeliest first.
static func conditions(actor: Node) -> PackedStringArray:
	var signals: PackedStringArray = []
	var tests: PackedStringArray = []
	var states: PackedStringArray = []
	for part in Nodes.parts_of(actor):
		for declared in Nodes.signals_of(part):
			var path := Nodes.member_path(actor, part, declared.name)
			if Patterns.matches(SIGNAL, declared.name):
				if not Patterns.matches(OTHERS, path.to_lower()):
					signals.append(path)
		for variable in Nodes.variables_of(part):
			var value := Nodes.member_expression(actor, part, variable.name)
			var is_flag: bool = variable.type in [TYPE_BOOL, TYPE_NIL]
			if is_flag and Patterns.matches(FLAG, variable.name):
				tests.append(value)
			elif is_flag and Patterns.matches(Patterns.ALIVE, variable.name):
				tests.append("not " + value)
			elif variable.type != TYPE_OBJECT and Patterns.matches(Patterns.HEALTH, variable.name):
				tests.append(value + " <= 0")
			elif variable.type in [TYPE_INT, TYPE_NIL] and Patterns.matches(STATE, variable.name):
				for state in _dead_states(part.get_script()):
					states.append("%s == %s" % [value, Nodes.member_expression(actor, part, state)])
	return signals + tests + states


## The values of the script's enums that mean death, such as `State.DEAD`.
static func _dead_states(script: Script) -> PackedStringArray:
	var states: PackedStringArray = []
	var constants := Nodes.constants_of(script)
	for name: String in constants:
		if constants[name] is Dictionary:
			for key: Variant in constants[name]:
				if Patterns.matches(FLAG, str(key).to_lower()):
					states.append("%s.%s" % [name, key])
		elif constants[name] is int and Patterns.matches(FLAG, name.to_lower()):
			states.append(name)
	return states

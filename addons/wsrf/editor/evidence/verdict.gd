@tool
extends RefCounted
## The role that a thing's habits and names together speak for.

const Cases := preload("cases.gd")
const Habits := preload("habits.gd")
const Patterns := preload("../setup/patterns.gd")
const Thing := preload("thing.gd")
const Words := preload("words.gd")

## The weight of the main word of its own name. Alone, that gives an unticked proposal.
const NAMED := 15
## The same where an unknown word follows it, as in "slime goo".
const QUALIFIED := 12
## The weight of any other word, of a group, a base or a folder.
const HINTED := 7
## A role is sure only if it leads the next by this much.
const LEAD := 3
const BOSS_CODE := "(?i)boss_?(defeated|died|dead|killed|beaten|slain|health|hp|bar|fight|music)"

var thing: Thing
var habits: Habits
## Empty if it needs none.
var role := ""
var sure := false
var reason := ""
## What its names suggest, each with a weight.
var hints: Dictionary[String, int] = {}


func _init(about: Thing) -> void:
	thing = about
	habits = Habits.new(thing)
	_read_names()
	if thing.root.is_spatial():
		_weigh(Cases.new(thing, habits))
	if role == "enemy":
		_promote()


func _read_names() -> void:
	var own: PackedStringArray = [thing.scene.get_file().get_basename(), thing.root.name]
	var scripts := thing.root.source.names if thing.root.source else PackedStringArray()
	var is_named := false
	for name in own + scripts + thing.bases + thing.root.groups:
		var kinds := Words.kinds_in(name)
		for kind in kinds:
			_hint(kind, HINTED)
		if kinds and not is_named and not Words.is_vague(name):
			is_named = true
			_hint(kinds[-1], NAMED if Words.ends_plainly(name) else QUALIFIED)
	var folders := thing.scene.trim_prefix("res://").get_base_dir().split("/", false)
	folders.reverse()
	for folder in folders:
		var kinds := Words.kinds_in(folder)
		if kinds:
			_hint(kinds[-1], HINTED)
			break


func _hint(kind: String, weight: int) -> void:
	hints[kind] = maxi(hints.get(kind, 0), weight)
	if kind == "boss":
		_hint("enemy", weight)


func _weigh(cases: Cases) -> void:
	var totals := cases.weights.duplicate()
	for kind in hints:
		if kind not in ["boss", "level"]:
			totals[kind] = totals.get(kind, 0) + hints[kind]
	# Of two equal totals, the one that owes less to a name wins.
	var ranked := totals.keys()
	var rank := func(kind: String) -> Array: return [totals[kind], cases.weights.get(kind, 0)]
	ranked.sort_custom(func(a: String, b: String) -> bool: return rank.call(a) > rank.call(b))
	var best: String = ranked[0]
	if totals[best] < NAMED or best in [Words.PIECE, Words.STATELESS]:
		return
	var is_inert := thing.scripts.is_empty() and not thing.root.is_unread
	if best not in cases.reasons and (not habits.is_seen or (is_inert and best != "site")):
		return
	role = best
	sure = totals[best] >= Cases.CLEAR and totals[best] - totals[ranked[1]] >= LEAD
	reason = cases.reasons.get(role, "Only its name suggests this") + "."
	if role in cases.reasons and role in hints:
		reason += " Its name, group or folder agrees."
	var may_be_unseen := habits.is_solid or role in ["player", "site", "runtime_actor"]
	if not (habits.is_seen or may_be_unseen) and cases.weights[role] < Cases.CLEAR:
		sure = false
		reason += " But nothing of it is drawn."
	if thing.root.is_unread:
		sure = false
		reason += " Its script could not be read."


## A boss is an enemy that the game treats as one.
func _promote() -> void:
	var source := thing.root.source
	var has_switch := source != null and "is_boss" in source.variables
	var is_switched_on: bool = thing.root.values.get("is_boss") == "true"
	var is_told := not has_switch and source and Patterns.matches(BOSS_CODE, source.own_code)
	is_told = (
		is_told
		or (not has_switch and Patterns.matches(BOSS_CODE, " ".join(thing.root.children.keys())))
	)
	var is_minion := Patterns.matches(
		"(?i)minion|summon|spawn", thing.root.name + thing.scene.get_file()
	)
	if is_switched_on or ((is_told or "boss" in hints) and not is_minion):
		role = "boss"
		sure = sure and (is_switched_on or "boss" in hints)
		reason += " The game calls it a boss."

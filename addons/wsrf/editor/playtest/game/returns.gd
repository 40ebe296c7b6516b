extends RefCounted
## Compares a level that has come back with the level as it was left.

const Patterns := preload("../../setup/patterns.gd")
const Census := preload("census.gd")
const Fresh := preload("fresh.gd")
const Portrait := preload("portrait.gd")
const Sharing := preload("sharing.gd")
const Wording := preload("wording.gd")

const CODE := "differs_after_return"
const KEPT: PackedStringArray = ["persistent_properties", "dropped_properties"]
const ALL_LISTS: PackedStringArray = [
	"persistent_properties", "dropped_properties", "refilled_properties", "ignored_properties"
]

var _census: Census
var _fresh: Fresh
var _wording: Wording
## The pairs of a key and a property that went on changing after a load.
var _unsettled := {}


func _init(census: Census, fresh: Fresh, wording: Wording) -> void:
	_census = census
	_fresh = fresh
	_wording = wording


## `left` has two portraits from before, and `after` one of at once and two later ones.
func judge(event: String, left: Array[Dictionary], after: Array[Dictionary]) -> void:
	var faults: Dictionary[String, Array] = {}
	var shown: Dictionary[String, Dictionary] = {}
	for key: String in _fresh.values:
		var it: Dictionary = _census.about[key]
		if it.actor.is_empty() or _census.about[it.actor].policy.is_empty():
			continue
		if it.parent and not (it.parent in left[-1] and it.parent in after[-1]):
			continue
		if key == it.actor and key != Census.PLAYER:
			_judge_life(event, key, left[-1], after[-1])
		if not (_is_alive(it.actor, left[-1]) and _is_alive(it.actor, after[-1])):
			continue
		for moment: int in [-1, 0]:
			for property in _differences(key, left[-1], after[moment]):
				if _is_lost(key, property, left, after, moment):
					if is_same(shown.get_or_add(it.actor, after[moment]), after[moment]):
						faults.get_or_add(it.actor, []).append([key, property])
	for actor in faults:
		_tell(event, actor, faults[actor], shown[actor], left[-1])


## Finds what the player got from something that is gone for good, and has lost again.
func judge_gains(gains: Dictionary, earned: Dictionary, now: Dictionary) -> void:
	var lost := []
	var giver := ""
	for pair: Array in gains:
		var key: String = pair[0]
		var property: String = pair[1]
		var it: Dictionary = _census.about[key]
		var value: Variant = earned.get(key, {}).get(property)
		if (
			property.get_slice(":", 0) in it.variables
			and Portrait.is_progress(value)
			and (value is not bool or not _is_persistent(gains[pair]) or key == Census.PLAYER)
			and not ClassDB.is_parent_class(it.type, "Control")
			and not Patterns.matches(Patterns.HEALTH, property)
			and property in _fresh.changes(key, earned)
			and property not in _fresh.changes(key, now)
			and not _wording.is_listed(key, property, ALL_LISTS)
			and _fresh.changes(gains[pair], now)
		):
			lost.append(pair)
			giver = _census.about[gains[pair]].name
	if lost and _census.about[Census.PLAYER].policy:
		var message := "The player loses what it got from %s, which does not come back: %s."
		message %= [giver, _wording.contrast(lost, now, earned)]
		_wording.find(CODE, Census.PLAYER, message, _listing("persistent_properties", lost))


## Whether a persistent actor has started in two ways, or has a script that could make it.
func suspects_rolls(level_uses_chance: bool) -> bool:
	for key: String in _fresh.values:
		var actor: String = _census.about[key].actor
		if _is_persistent(actor):
			if level_uses_chance or _census.about[actor].policy.uses_chance:
				return true
			for property: String in _fresh.values[key]:
				if _fresh.is_rolled(key, property) and not _fresh.is_restless(key, property):
					return true
	return false


## Learns from two portraits after one load.
func add_load(portraits: Array[Dictionary]) -> void:
	for key: String in portraits[0]:
		for property in _differences(key, portraits[0], portraits[1]):
			_unsettled[[key, property]] = true


## Finds what an untouched level has anew after each load.
func judge_rolls(saved: Dictionary, loads: Array[Dictionary]) -> void:
	var variables: Dictionary[String, Array] = {}
	var others: Dictionary[String, Array] = {}
	var shown := {}
	for key: String in saved:
		var it: Dictionary = _census.about[key]
		for portrait in loads if _is_persistent(it.actor) else ([] as Array[Dictionary]):
			for property in _differences(key, saved, portrait):
				var pair := [key, property]
				if _is_roll(pair, loads) and property not in shown.get_or_add(key, {}):
					shown[key][property] = portrait.get(key, {}).get(property)
					var is_variable: bool = property.get_slice(":", 0) in it.variables
					(variables if is_variable else others).get_or_add(it.actor, []).append(pair)
	for actor: String in variables.merged(others):
		var pairs: Array = variables.get(actor, []) + others.get(actor, [])
		var message := "It starts with another value each time, and a save does not bring that back: "
		message += "after a load %s." % _wording.contrast(pairs, shown, saved)
		_wording.find("rolled_value", actor, message, _listing("persistent_properties", pairs))


func _is_roll(pair: Array, loads: Array[Dictionary]) -> bool:
	var key: String = pair[0]
	var property: String = pair[1]
	if pair in _unsettled or _fresh.is_restless(key, property) or " " in property:
		return false
	if _wording.is_listed(key, property, ["ignored_properties"]):
		return false
	var differs := func(portrait: Dictionary) -> bool:
		return property in _differences(key, loads[0], portrait)
	return _fresh.is_rolled(key, property) or loads.any(differs)


func _is_persistent(key: String) -> bool:
	var policy: Dictionary = _census.about.get(key, {}).get("policy", {})
	return policy.get("persistence") == StateComponent.PERSISTENCE_PERSISTENT


func _judge_life(event: String, actor: String, left: Dictionary, now: Dictionary) -> void:
	var policy: Dictionary = _census.about[actor].policy
	var is_resettable: bool = policy.persistence == StateComponent.PERSISTENCE_RESETTABLE
	if is_resettable and policy.memory == StateComponent.MEMORY_NOTHING:
		return
	if not (_fresh.is_steady(actor, Fresh.PRESENCE) and _fresh.is_steady(actor, Portrait.ALIVE)):
		return
	var test := _spent_test(actor, left)
	if _is_alive(actor, left) != _is_alive(actor, now):
		var words := (
			"back, though it was dead" if _is_alive(actor, now) else "gone, though it was alive"
		)
		_wording.find(CODE, actor, "After %s it is %s." % [event, words])
	elif test and _is_alive(actor, now) and not _spent_test(actor, now):
		var message := "After %s it is alive again. It was left with %s, but was not freed, so "
		message += "WSRF took it for alive."
		var remedy := {label = "Use " + test, values = {dies_when = test}}
		_wording.find(CODE, actor, message % [event, test], remedy)


## The expression by which the actor's health has run out, or "".
func _spent_test(actor: String, portrait: Dictionary) -> String:
	for key: String in portrait if actor in portrait else {}:
		var it: Dictionary = _census.about[key]
		for name: String in it.variables if it.actor == actor else []:
			var value: Variant = portrait[key].get(name)
			if Patterns.matches(Patterns.HEALTH, name) and (value is int or value is float):
				if value <= 0 and name in _fresh.changes(key, portrait):
					return ("" if key == actor else 'get_node("%s").' % it.part) + name + " <= 0"
	return ""


func _is_lost(
	key: String, property: String, left: Array[Dictionary], after: Array[Dictionary], moment: int
) -> bool:
	if not _is_remembered(key, property, left[-1]) or _fresh.is_restless(key, property):
		return false
	if (
		property in _differences(key, left[0], left[1])
		or property in _differences(key, after[1], after[2])
	):
		return false
	# What play left alone was not remembered. That also leaves out what is rolled anew.
	if property not in _fresh.changes(key, left[-1]):
		return false
	# The nodes under a saved autoload are mostly its screens.
	var it: Dictionary = _census.about[key]
	var value: Variant = left[-1].get(key, {}).get(property)
	if it.autoload and key != it.actor and (value is bool or property not in it.variables):
		return false
	return moment != 0 or property not in _fresh.changes(key, after[0])


func _is_remembered(key: String, property: String, left: Dictionary) -> bool:
	var actor: String = _census.about[key].actor
	var policy: Dictionary = _census.about[actor].policy
	if _wording.is_listed(key, property, ["ignored_properties", "refilled_properties"]):
		return false
	if _wording.is_listed(key, property, KEPT):
		return actor != Census.PLAYER or property.get_slice(":", 0) in _census.about[key].variables
	return (
		actor != Census.PLAYER
		and (
			policy.memory == StateComponent.MEMORY_EVERYTHING
			or _is_persistent(actor)
			or left[actor].get(Portrait.CONSUMED, false)
		)
	)


static func _is_alive(actor: String, portrait: Dictionary) -> bool:
	return actor in portrait and portrait[actor].get(Portrait.ALIVE, true)


static func _differences(key: String, one: Dictionary, other: Dictionary) -> PackedStringArray:
	if (key in one) != (key in other):
		return [Fresh.PRESENCE]
	return Portrait.differences(one.get(key, {}), other.get(key, {}))


func _tell(event: String, actor: String, pairs: Array, now: Dictionary, left: Dictionary) -> void:
	var sharing := Sharing.new(_census, _wording, pairs)
	var lines := _wording.contrast(sharing.pairs if sharing.pairs else pairs, now, left)
	var message := "After %s it is not as it was left: %s. " % [event, lines]
	if sharing.pairs:
		message += sharing.cause + ("" if sharing.remedy() else " Move it to a saved autoload.")
		_wording.find(CODE, actor, message, sharing.remedy())
	else:
		message += "Likely a script sets that anew after the start, or no record can hold it."
		_wording.find(CODE, actor, message)


func _listing(list: String, pairs: Array) -> Dictionary:
	var entries := []
	for pair: Array in pairs:
		var property: String = pair[1]
		if property in ["position", "basis"] and _census.about[pair[0]].type.ends_with("3D"):
			property = "transform"
		var entry := _wording.entry(pair[0], property)
		if entry not in entries and "@" not in entry:
			entries.append(entry)
	return {label = "List It", entries = {list: entries}} if entries else {}

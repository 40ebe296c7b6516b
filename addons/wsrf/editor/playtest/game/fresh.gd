extends RefCounted
## What is known of a fresh level: its values, and which of them don't stay as they are.

const Census := preload("census.gd")
const Portrait := preload("portrait.gd")

## Stands for a node's being there at all.
const PRESENCE := "is there"

## The first portrait of a level that had settled.
var values: Dictionary = {}
## Pairs of a kind and a property that change by themselves as time passes.
var restless: Dictionary = {}
## Such pairs that differ from one run to the next.
var rolled: Dictionary = {}
## For each actor's key, whether it kept moving in every run.
var movers: Dictionary = {}

var _census: Census


func _init(census: Census, notes: Dictionary) -> void:
	_census = census
	for name: String in notes:
		set(name, notes[name])


func to_notes() -> Dictionary:
	return {values = values, restless = restless, rolled = rolled, movers = movers}


## Learns from the portraits of one run, in their order.
func add_run(portraits: Array[Dictionary]) -> void:
	if values.is_empty():
		values = portraits[0]
	_mark(values, portraits[0], rolled)
	for portrait in portraits.slice(1) as Array[Dictionary]:
		_mark(portraits[0], portrait, restless)
	for key: String in values if portraits.size() > 2 else {}:
		if _census.about[key].part == ".":
			movers[key] = movers.get(key, true) and moves(key, portraits.slice(-3))


## Whether the node's position is another in each of the portraits.
static func moves(key: String, portraits: Array) -> bool:
	var places := portraits.map(
		func(portrait: Dictionary) -> Variant: return portrait.get(key, {}).get("position")
	)
	for at in range(1, places.size()):
		if Portrait.is_alike(places[at - 1], places[at], "position"):
			return false
	return true


func is_restless(key: String, property: String) -> bool:
	return [_census.about[key].kind, property] in restless


func is_rolled(key: String, property: String) -> bool:
	return [_census.about[key].kind, property] in rolled


func is_steady(key: String, property: String) -> bool:
	return not (is_restless(key, property) or is_rolled(key, property))


## The steady properties in which a node of the portrait is not as in a fresh level.
func changes(key: String, portrait: Dictionary) -> PackedStringArray:
	if (key in values) != (key in portrait):
		return [PRESENCE] if is_steady(key, PRESENCE) else []
	var found := Portrait.differences(values.get(key, {}), portrait.get(key, {}))
	return Array(found).filter(func(property: String) -> bool: return is_steady(key, property))


func _mark(one: Dictionary, other: Dictionary, marks: Dictionary) -> void:
	for key: String in one.merged(other):
		var kind: String = _census.about[key].kind
		if key in one and key in other:
			for property in Portrait.differences(one[key], other[key]):
				marks[[kind, property]] = true
		else:
			marks[[kind, PRESENCE]] = true

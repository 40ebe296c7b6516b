extends RefCounted
## Finds the nodes that are no actors, and that play has freed, spawned or changed for good.

const Patterns := preload("../../setup/patterns.gd")
const Proposals := preload("../../setup/proposals.gd")
const Proposal := preload("../../evidence/proposal.gd")
const Census := preload("census.gd")
const Fresh := preload("fresh.gd")
const Portrait := preload("portrait.gd")
const Wording := preload("wording.gd")

## It is large, and seldom needed.
const LIKELY := "res://addons/wsrf/editor/evidence/likely.gd"
const CODE := "unmarked_change"
## These only show or sound what happens elsewhere.
const SHOWS: PackedStringArray = [
	"Control",
	"CanvasLayer",
	"Camera2D",
	"Camera3D",
	"SpringArm3D",
	"Parallax2D",
	"AudioStreamPlayer",
	"AudioStreamPlayer2D",
	"AudioStreamPlayer3D",
	"CPUParticles2D",
	"CPUParticles3D",
	"GPUParticles2D",
	"GPUParticles3D",
	"Label3D",
	"Timer",
]

var _census: Census
var _fresh: Fresh
var _wording: Wording
var _answers: Dictionary
## The pairs of a key and a property that a death changes, and not play.
var _excused: Dictionary
var _likely: RefCounted
## The instance IDs of the spawned nodes, by key.
var _spawned: Dictionary[String, int] = {}


func _init(census: Census, fresh: Fresh, wording: Wording, notes: Dictionary) -> void:
	_census = census
	_fresh = fresh
	_wording = wording
	_answers = notes.answers
	_excused = notes.get_or_add("excused", {})


## Notes what a death changes in the nodes that run the game.
func excuse(before: Dictionary, after: Dictionary) -> void:
	for key: String in after:
		if key in before and (key == "level" or not _is_in_level(key)):
			for property in Portrait.differences(before[key], after[key]):
				if property not in _fresh.changes(key, before):
					_excused[[key, property]] = true


## Call it before a reset.
func note_spawns(portrait: Dictionary) -> void:
	for key: String in portrait:
		var it: Dictionary = _census.about[key]
		if key in _fresh.values or it.actor or it.autoload or _only_shows(key):
			continue
		var is_thing: bool = it.scene or it.type.ends_with("2D") or it.type.ends_with("3D")
		if is_thing and (it.parent.is_empty() or it.parent in _fresh.values):
			_spawned[key] = _census.node_of(key).get_instance_id()


## Call it some seconds after that reset.
func judge_spawns(portrait: Dictionary) -> void:
	for key in _spawned:
		var node := instance_from_id(_spawned[key]) as Node
		var is_rolled := _fresh.is_rolled(key, Fresh.PRESENCE)
		if node and key in portrait and portrait[key].get("visible", true) and not is_rolled:
			if node.find_children("*", "StateComponent", true, false).is_empty():
				_tell(key, "was spawned in play, and is still there after a rest", "runtime_actor")


## Finds what had changed when the level was left, and is as new again after a restart.
func judge_losses(left: Array[Dictionary], now: Dictionary) -> void:
	var losses: Dictionary[String, Array] = {}
	for key: String in _fresh.values:
		var it: Dictionary = _census.about[key]
		if it.actor or (it.parent and it.parent not in left[-1]):
			continue
		for property in _fresh.changes(key, left[-1]):
			if _is_lost(key, property, left, now):
				losses.get_or_add(_subject_of(key), []).append([key, property])
	for subject in losses:
		if _is_under_any(subject, losses):
			continue
		var pairs := losses[subject]
		var it: Dictionary = _census.about[subject]
		var lines := _wording.contrast(pairs, left[-1], _fresh.values)
		if it.autoload:
			var message := "Play changed the autoload %s, and no save holds it: %s."
			var remedy := {label = "Save " + it.autoload, autoload = it.autoload}
			_wording.find(CODE, subject, message % [it.autoload, lines], remedy)
		elif [subject, Fresh.PRESENCE] in pairs:
			var words := "was freed in play. No reset brings it back, and no save keeps it away"
			_tell(subject, words, _role_of(subject, true))
		else:
			var words := "was changed in play (%s). No reset undoes that, and no save keeps it"
			_tell(subject, words % lines, _role_of(subject, false))


func _is_lost(key: String, property: String, left: Array[Dictionary], now: Dictionary) -> bool:
	var it: Dictionary = _census.about[key]
	if property not in _fresh.changes(key, left[0]) or property in _fresh.changes(key, now):
		return false
	if key not in now or [key, property] in _excused or property.begins_with(Portrait.STATIC):
		return false
	var value: Variant = left[-1].get(key, {}).get(property)
	var is_variable: bool = property.get_slice(":", 0) in it.variables
	if _only_shows(key):
		return is_variable and value is int and Patterns.matches(Proposals.WEALTH, property)
	# The nodes that run a game have many switches that are no progress.
	if value is bool and (it.autoload or not _is_in_level(key)):
		return is_variable and Patterns.matches(Proposals.WEALTH + "|" + Proposals.ENDED, property)
	if is_variable:
		return Portrait.is_progress(value)
	return not it.autoload and _is_in_level(key) and ":" not in property


## A component on the node above would cover this one too. That is not so for a whole level.
func _is_under_any(key: String, others: Dictionary) -> bool:
	var above: String = _census.about[key].parent
	while above and not _holds_actors(above):
		if above in others:
			return true
		above = _census.about[above].parent
	return false


func _is_in_level(key: String) -> bool:
	while key and key != "level":
		key = _census.about[key].parent
	return key == "level"


func _only_shows(key: String) -> bool:
	while key:
		var type: String = _census.about[key].type
		if Array(SHOWS).any(func(base: String) -> bool: return ClassDB.is_parent_class(type, base)):
			return true
		key = _census.about[key].parent if key != "level" else ""
	return false


## The node that should be the actor: the nearest instance or scripted node that holds no actor.
func _subject_of(key: String) -> String:
	var scripted := ""
	var above := key
	while above and above != "level" and (above == key or not _holds_actors(above)):
		var it: Dictionary = _census.about[above]
		if it.scene and (it.has_script or scripted.is_empty()):
			return above
		scripted = above if it.has_script and scripted.is_empty() else scripted
		above = it.parent
	return scripted if scripted else key


func _holds_actors(key: String) -> bool:
	var node := _census.node_of(key)
	return node == null or not node.find_children("*", "StateComponent", true, false).is_empty()


## What the node's scripts suggest, or else what it did in play.
func _role_of(key: String, is_freed: bool) -> String:
	var it: Dictionary = _census.about[key]
	_likely = _likely if _likely else load(LIKELY).new()
	var node := _census.node_of(key)
	var role: Variant = Proposal.PRESETS.find_key(_likely.call("preset_of", node)) if node else null
	if role and role not in ["player", "runtime_actor"]:
		return role
	if _answers.get(it.target) == "blow":
		return "enemy" if it.type.begins_with("CharacterBody") else "breakable_prop"
	return "unique_pickup" if is_freed and it.target in _answers else "permanent_shortcut"


func _tell(key: String, words: String, role: String) -> void:
	var message := "%s %s. It has no StateComponent." % [_census.about[key].name, words]
	var remedy := {label = "Add " + role.capitalize(), role = role, values = {}}
	_wording.find(CODE, key, message, remedy)

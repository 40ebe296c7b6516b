extends RefCounted
## Compares the actors that a reset has reached with those of a fresh level.

const Rules := preload("../../rules.gd")
const Census := preload("census.gd")
const Fresh := preload("fresh.gd")
const Portrait := preload("portrait.gd")
const Sharing := preload("sharing.gd")
const Wording := preload("wording.gd")

const CODE := "differs_after_reset"
const LEFT_ALONE: PackedStringArray = ["ignored_properties", "persistent_properties"]

var _census: Census
var _fresh: Fresh
var _wording: Wording
## The level in its very first frames.
var _start: Dictionary


func _init(census: Census, fresh: Fresh, wording: Wording, start: Dictionary) -> void:
	_census = census
	_fresh = fresh
	_wording = wording
	_start = start


## `after` has the portrait of at once, and two later ones.
func judge(event: String, requests: Array, before: Dictionary, after: Array[Dictionary]) -> void:
	var at_once: Dictionary[String, Array] = {}
	var later: Dictionary[String, Array] = {}
	var reached := {}
	for key: String in _fresh.values:
		var it: Dictionary = _census.about[key]
		if it.actor not in reached:
			reached[it.actor] = _is_reached(it.actor, requests)
		# What is under a missing node is missing too, and that is told of the node above.
		if not reached[it.actor] or (it.parent and it.parent not in after[-1]):
			continue
		for property in _fresh.changes(key, after[0]):
			if _is_left_over(key, property, before, after[0]):
				at_once.get_or_add(it.actor, []).append([key, property])
		for property in _fresh.changes(key, after[-1]):
			if _lasts(key, property, before, after):
				later.get_or_add(it.actor, []).append([key, property])
	for actor: String in reached:
		if actor in at_once:
			_tell(actor, "After " + event, at_once[actor], after[0])
		elif actor in later and not _has_seen_player(later[actor], after[-1]):
			_tell(actor, "Some seconds after " + event, later[actor], after[-1])
		elif reached[actor] and _stands_still(actor, after):
			var message := "After %s it stands still, and a fresh one keeps moving. " % event
			_tell_of_work(actor, message + "What its start set going was not started again.")


func _is_reached(actor: String, requests: Array) -> bool:
	var policy: Dictionary = _census.about.get(actor, {}).get("policy", {})
	if policy.is_empty() or actor == Census.PLAYER:
		return false
	var reaches := func(request: Array) -> bool:
		return Rules.is_reset(policy.resets, request[0], request[1])
	return requests.any(reaches) and not WSRF.is_consumed(policy.id)


func _is_left_over(key: String, property: String, before: Dictionary, now: Dictionary) -> bool:
	if _wording.is_listed(key, property, LEFT_ALONE):
		return false
	return _agree(key, property, before, now) and not _agree(key, property, _start, now)


func _lasts(key: String, property: String, before: Dictionary, after: Array[Dictionary]) -> bool:
	if (
		_wording.is_listed(key, property, LEFT_ALONE)
		or property not in _fresh.changes(key, after[1])
	):
		return false
	# Chance may have brought about now what it never did in the fresh runs.
	if _census.about[_census.about[key].actor].policy.uses_chance:
		var is_ended := property in [Fresh.PRESENCE, Portrait.ALIVE]
		return is_ended or _agree(key, property, before, after[-1])
	return true


## An actor that is as new may notice the player a little sooner than a fresh one did.
static func _has_seen_player(pairs: Array, portrait: Dictionary) -> bool:
	var holds_player := func(pair: Array) -> bool:
		return "<" + Census.PLAYER in str(portrait.get(pair[0], {}).get(pair[1]))
	return pairs.any(holds_player)


func _stands_still(actor: String, after: Array[Dictionary]) -> bool:
	if not _fresh.movers.get(actor) or _census.about[actor].policy.uses_chance:
		return false
	return (
		_agree(actor, "position", after[0], after[1])
		and _agree(actor, "position", after[1], after[2])
	)


static func _agree(key: String, property: String, one: Dictionary, other: Dictionary) -> bool:
	if property == Fresh.PRESENCE or key not in one or key not in other:
		return (key in one) == (key in other)
	return Portrait.is_alike(one[key].get(property), other[key].get(property), property)


func _tell(actor: String, when: String, pairs: Array, portrait: Dictionary) -> void:
	var sharing := Sharing.new(_census, _wording, pairs)
	# A shared value is the likely cause of the other differences.
	var lines := _wording.contrast(
		sharing.pairs if sharing.pairs else pairs, portrait, _fresh.values
	)
	var message := "%s it is not as new: %s. " % [when, lines]
	if sharing.pairs:
		_wording.find(CODE, actor, message + sharing.cause, sharing.remedy())
	elif _census.about[actor].policy.awaits:
		_tell_of_work(actor, message + "Likely a timer, a tween or an await from before went on.")
	else:
		_tell_of_work(actor, message + "Likely it has state that a reset in place can't see.")


func _tell_of_work(actor: String, message: String) -> void:
	if _census.about[actor].policy.recreate == StateComponent.RECREATE_ALWAYS:
		var more := " It is re-created, so look for another script that changes it."
		_wording.find(CODE, actor, message.left(message.rfind(". ") + 1) + more)
	else:
		var values := {recreate = StateComponent.RECREATE_ALWAYS}
		_wording.find(CODE, actor, message, {label = "Re-create It", values = values})

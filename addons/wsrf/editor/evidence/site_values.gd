@tool
extends RefCounted
## Sets up a site as the game's own checkpoint works: by a touch, or by a key.

const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Verdict := preload("verdict.gd")

const ACTION := "is_action\\w*\\(\\s*&?[\"']([^\"']+)"


static func fill(proposal: Proposal, verdict: Verdict) -> void:
	if verdict.habits.is_touched and not _waits_for_a_key(verdict):
		proposal.values = _differences_of(RestSite.PRESET_CHECKPOINT)
		proposal.reason += " A touch activates it."
	elif _shares_the_key(verdict):
		proposal.values = {
			built_in_interaction = false, activation_mode = RestSite.ACTIVATION_PROXIMITY
		}
		proposal.reason += (
			" The game uses the interact key here, so the key is left to the game, and coming near"
			+ " activates the site. Call WSRF.interact(self) to open its menu."
		)


static func _waits_for_a_key(verdict: Verdict) -> bool:
	var thing := verdict.thing
	return thing.says("is_action|key_pressed|(?i)interact") or thing.has_named("(?i)interact")


static func _shares_the_key(verdict: Verdict) -> bool:
	var action: String = ProjectSettings.get_setting("wsrf/input/interact_action")
	var has_action := ProjectSettings.has_setting("input/" + action)
	var keys := _keys_of(action) if has_action else [KEY_E]
	var is_direct := false
	for source in verdict.thing.scripts:
		for found in Patterns.of(ACTION).search_all(source.code):
			is_direct = true
			var own := found.get_string(1)
			if own == action or _keys_of(own).any(func(key: int) -> bool: return key in keys):
				return true
	if KEY_E in keys and verdict.thing.says("\\bKEY_E\\b"):
		return true
	# The player reads the key, and calls the site's method.
	return not is_direct and _waits_for_a_key(verdict) and (has_action or _is_bound(KEY_E))


static func _is_bound(key: int) -> bool:
	for property in ProjectSettings.get_property_list():
		var name: String = property.name
		if name.begins_with("input/") and not name.begins_with("input/ui_"):
			if key in _keys_of(name.trim_prefix("input/")):
				return true
	return false


static func _keys_of(action: String) -> Array:
	var keys := []
	for event: Variant in ProjectSettings.get_setting("input/" + action, {}).get("events", []):
		if event is InputEventKey:
			keys.append(event.physical_keycode if event.physical_keycode else event.keycode)
	return keys


## What a preset sets otherwise than a new site has it.
static func _differences_of(preset: int) -> Dictionary:
	var plain := RestSite.new()
	var site := RestSite.new()
	site.apply_preset(preset)
	var values := {}
	for property in ClassDB.class_get_property_list("RestSite", true):
		var is_plain: bool = property.type in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT, TYPE_STRING]
		if is_plain and site.get(property.name) != plain.get(property.name):
			values[property.name] = site.get(property.name)
	plain.free()
	site.free()
	return values

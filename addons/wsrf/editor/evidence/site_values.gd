@tool
extends RefCounted
## Sets up a site as the game's own checkpoint works: by a touch, or by a key.

const Proposal := preload("proposal.gd")
const Verdict := preload("verdict.gd")


## `clash` says how the game uses the interact key on the node, if it does.
static func fill(proposal: Proposal, verdict: Verdict, clash: String) -> void:
	var thing := verdict.thing
	var has_key := (
		thing.says("is_action|key_pressed|(?i)interact") or thing.has_named("(?i)interact")
	)
	if clash:
		# With no key of its own, the site must still become the checkpoint.
		proposal.values = {
			built_in_interaction = false, activation_mode = RestSite.ACTIVATION_PROXIMITY
		}
		proposal.reason += " %s The site is activated as the player comes near." % clash
	elif verdict.habits.is_touched and not has_key:
		proposal.values = _differences_of(RestSite.PRESET_CHECKPOINT)
		proposal.reason += " A touch activates it."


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

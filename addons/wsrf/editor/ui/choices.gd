@tool
extends RefCounted
## What the pickers list.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const Deaths := preload("../setup/deaths.gd")
const Proposals := preload("../setup/proposals.gd")
const SpawnPoints := preload("../spawn_points.gd")
const HudCalls := preload("../setup/hud_calls.gd")
const Vitals := preload("../setup/vitals.gd")
const ChoiceMenu := preload("choice_menu.gd")
## A menu of more nodes than this is of no use.
const MOST_PARTS := 60


## Null for a property that has no list.
static func of(node: Node, property: String) -> Variant:
	if node is WSRFDoor:
		return spawn_ids.bind(node) if property == "spawn_point" else null
	var actor := node.get_parent()
	match property:
		"region":
			return site_regions
		"regions":
			return regions
		"reset_reasons":
			return reasons
		"tracked_properties", "ignored_properties", "persistent_properties":
			return property_paths.bind(actor)
		"refilled_properties":
			return refills.bind(actor)
		"consumed_when":
			return endings.bind(actor)
		"dies_when":
			return deaths.bind(actor)
		"after_restore":
			return refreshes.bind(actor)
	return null


static func spawn_ids(door: WSRFDoor) -> Dictionary:
	return ChoiceMenu.plain(SpawnPoints.new(Project.new()).ids_behind(door))


static func regions() -> Dictionary:
	return ChoiceMenu.plain(Project.new().regions())


static func site_regions() -> Dictionary:
	return {"Everything (*)": "*"}.merged(regions())


static func reasons() -> Dictionary:
	var own := [WSRF.REASON_MANUAL, WSRF.REASON_REGION, WSRF.REASON_REST, WSRF.REASON_PLAYER_DEATH]
	return ChoiceMenu.plain(own + Array(Project.new().tags("reset_reasons")))


static func endings(actor: Node) -> Dictionary:
	return _with_signals(actor, Proposals.endings(actor))


static func deaths(actor: Node) -> Dictionary:
	return _with_signals(actor, Deaths.conditions(actor))


static func refreshes(actor: Node) -> Dictionary:
	return ChoiceMenu.plain(Proposals.refreshes(actor) + HudCalls.possible(actor))


static func refills(actor: Node) -> Dictionary:
	return ChoiceMenu.plain(Vitals.refills(actor)).merged(property_paths(actor))


static func property_paths(actor: Node) -> Dictionary:
	var choices := _members(actor, actor)
	for part: Node in Nodes.parts_of(actor).slice(1, MOST_PARTS):
		var whole := {"The Whole Branch": Nodes.member_path(actor, part, "")}
		choices["%s:" % actor.get_path_to(part)] = whole.merged(_members(actor, part))
	return choices


## The likely values, then every other signal that the actor's scripts declare.
static func _with_signals(actor: Node, values: PackedStringArray) -> Dictionary:
	for part in Nodes.parts_of(actor):
		for declared in Nodes.signals_of(part):
			values.append(Nodes.member_path(actor, part, declared.name))
	return ChoiceMenu.plain(values)


static func _members(actor: Node, part: Node) -> Dictionary:
	var members := {}
	for variable in Nodes.variables_of(part):
		members[variable.name] = Nodes.member_path(actor, part, variable.name)
	var type := part.get_class()
	while type != "Object":
		var native := {}
		for property in ClassDB.class_get_property_list(type, true):
			if ClassDB.class_get_property_setter(type, property.name):
				native[property.name] = Nodes.member_path(actor, part, property.name)
		if native:
			members["(%s)" % type] = native
		type = ClassDB.get_parent_class(type)
	return members

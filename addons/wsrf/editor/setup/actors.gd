@tool
extends RefCounted
## The steps that make actors and levels. Each goes into the transaction that it is given.

const Nodes := preload("../nodes.gd")
const Rules := preload("../rules.gd")
const Transaction := preload("../transaction.gd")
const Proposals := preload("proposals.gd")


## Why the node can't be an actor. Empty if it can.
static func objection(node: Node) -> String:
	var is_own := node is StateComponent or node is RestSite or node is WSRFWorld
	return "it is one of WSRF's own nodes" if is_own else ""


static func add_component(step: Transaction, actor: Node) -> StateComponent:
	var component := StateComponent.new()
	component.stable_id = Rules.new_id()
	return step.add(actor, component, "StateComponent")


## Gives the actor a preset and `values`. What is still empty then gets what is proposed for it.
static func give_role(
	step: Transaction, actor: Node, preset: int, values: Dictionary = {}
) -> StateComponent:
	var component := Nodes.component_of(actor)
	if component == null:
		component = add_component(step, actor)
	var proposed := Proposals.for_role(actor, preset)
	step.edit(
		component,
		func() -> void:
			component.behavior_preset = preset
			for property: String in proposed:
				if component.get(property).is_empty():
					component.set(property, proposed[property])
			for property: String in values:
				component.set(property, values[property])
	)
	return component


static func mark_level(step: Transaction, root: Node) -> void:
	if Nodes.world_of(root) == null:
		step.add(root, WSRFWorld.new(), "WSRFWorld")

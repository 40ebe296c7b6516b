@tool
extends RefCounted
## Works out the nodes that proposals add to scenes. A scene must come after those that it uses.

const Nodes := preload("../nodes.gd")
const Transaction := preload("../transaction.gd")
const Proposal := preload("../evidence/proposal.gd")
const Surroundings := preload("../layout/surroundings.gd")
const Actors := preload("../setup/actors.gd")
const Sites := preload("../setup/sites.gd")
const Origins := preload("origins.gd")
const SceneText := preload("scene_text.gd")

const TYPES: PackedStringArray = ["StateComponent", "RestSite", "WSRFWorld"]

## Why proposals can't be carried out.
var errors: PackedStringArray = []
## The scene whose root becomes the player, if any. Its size decides where markers go.
var player_scene := ""

## By file and node path, the marks that no file has yet: each one's class, name and values.
var _planned: Dictionary[Array, Array] = {}


## The class of the child that gives a node this role.
static func type_for(role: String) -> String:
	return {Proposal.SITE: "RestSite", Proposal.LEVEL: "WSRFWorld"}.get(role, "StateComponent")


static func is_marked(node: Node, role: String) -> bool:
	return not node.find_children("*", type_for(role), false, false).is_empty()


## Writes the proposals for one scene into its text. `root` is a copy, and gets them too.
func write(root: Node, proposals: Array, text: SceneText) -> void:
	var by_node: Dictionary[Node, Array] = {}
	for proposal: Proposal in proposals:
		var node := root.get_node_or_null(proposal.node)
		var objection := _objection(node, proposal)
		if objection:
			errors.append("%s, %s: %s." % [proposal.scene, proposal.node, objection])
		elif not is_marked(node, proposal.role):
			by_node.get_or_add(node, []).append(proposal)
	var surroundings := Surroundings.new(root)
	for node in by_node:
		_mark(root, node, by_node[node], surroundings, text)


static func _objection(node: Node, proposal: Proposal) -> String:
	if node == null:
		return "the scene has no such node"
	if proposal.role == Proposal.SITE and not is_marked(node, proposal.role):
		return Sites.objection(node)
	return Actors.objection(node)


func _mark(
	root: Node, node: Node, proposals: Array, surroundings: Surroundings, text: SceneText
) -> void:
	_add_planned(node)
	var old_children := node.get_children()
	var component := Nodes.component_of(node)
	var before := component.duplicate(0) if component else null
	var step := Transaction.new("", root)
	for proposal: Proposal in proposals:
		_give_role(step, node, proposal, surroundings)
	var added := node.get_children().slice(old_children.size())
	var changed := SceneText.differences(component, before) if component else {}
	if component:
		text.set_values(root, component, changed)
		before.free()
	for child: Node in added:
		text.add(root, child)
	# A scene keeps no change inside an instance unless that has editable children.
	var is_inside := changed and component.owner != root and node.scene_file_path
	var instance := node if is_inside else node.owner
	while (added or changed) and instance and instance != root:
		text.make_editable(root.get_path_to(instance))
		instance = instance.owner
	_plan(root, node)


func _give_role(
	step: Transaction, node: Node, proposal: Proposal, surroundings: Surroundings
) -> void:
	var mark: Node
	if proposal.role in Proposal.PRESETS:
		mark = Nodes.component_of(node)
		mark = mark if mark else Actors.add_component(step, node)
		_give_preset(mark, Proposal.PRESETS[proposal.role])
	elif is_marked(node, proposal.role):
		return
	elif proposal.role == Proposal.SITE:
		mark = Sites.make(
			step, node, surroundings.layout(node), Sites.region_around(node), player_scene
		)
	else:
		Actors.mark_level(step, node)
		mark = Nodes.world_of(node)
	for property: String in proposal.values:
		if property in mark:
			mark.set(property, proposal.values[property])
		else:
			errors.append("%s has no property %s." % [mark.get_class(), property])


## A role replaces all of the one that is inherited, such as the condition on which it dies.
static func _give_preset(component: StateComponent, preset: int) -> void:
	if component.behavior_preset != preset:
		var fresh := StateComponent.new()
		fresh.stable_id = component.stable_id
		fresh.behavior_preset = preset
		_set_all(component, Transaction.snapshot(fresh))
		fresh.free()


## Gives the node the marks that it will get from the scenes that it comes from.
func _add_planned(node: Node) -> void:
	var marks := []
	for origin in Origins.of(node):
		marks = _planned.get(origin, marks)
	for planned: Array in marks:
		if node.find_children("*", planned[0], false, false).is_empty():
			var mark: Node = ClassDB.instantiate(planned[0])
			mark.name = planned[1]
			_set_all(mark, planned[2])
			node.add_child(mark)


func _plan(root: Node, node: Node) -> void:
	var marks := []
	for child in node.get_children():
		if child.get_class() in TYPES:
			marks.append([child.get_class(), child.name, Transaction.snapshot(child)])
	_planned[[root.scene_file_path, str(root.get_path_to(node))]] = marks


static func _set_all(node: Node, values: Dictionary) -> void:
	for property: String in values:
		node.set(property, values[property])

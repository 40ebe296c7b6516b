@tool
extends RefCounted
## Questions about a scene's nodes. All hold outside the tree too, where Health Check asks them.

const Rules := preload("rules.gd")
## More children than this are not searched one by one.
const CROWD := 64


## The root of the scene file that is being looked at, past every instance.
static func root_of(node: Node) -> Node:
	while node.owner:
		node = node.owner
	return node


static func find_all(root: Node, type: String) -> Array[Node]:
	var found := root.find_children("*", type, true, false)
	if root.is_class(type):
		found.push_front(root)
	return found


static func component_of(actor: Node) -> StateComponent:
	return _child(actor, "StateComponent")


## The site that the node is, that it has, or that it is the component or a helper of.
static func site_of(node: Node) -> RestSite:
	var own: RestSite = node if node is RestSite else _child(node, "RestSite")
	if own or node.owner == null:
		return own
	# Searching a whole level for each of its nodes would freeze a large selection.
	var parent := node.get_parent()
	var is_crowded := parent.get_child_count() > CROWD
	var beside := (
		(parent.get_node_or_null("RestSite") if is_crowded else _child(parent, "RestSite"))
		as RestSite
	)
	if beside == null or node is StateComponent:
		return beside
	var helpers: Array[NodePath] = [
		beside.respawn_point, beside.arrival_point, beside.proximity_area, beside.thumbnail_view
	]
	for path in helpers:
		if beside.get_node_or_null(path) == node:
			return beside
	return null


## What a menu or a dialog calls the nodes that it is for.
static func title_of(nodes: Array[Node]) -> String:
	return str(nodes[0].name) if nodes.size() == 1 else "%d Nodes" % nodes.size()


static func world_of(root: Node) -> WSRFWorld:
	return _child(root, "WSRFWorld")


## The actor and the nodes under it, down to but not into nested actors.
static func parts_of(actor: Node) -> Array[Node]:
	var parts: Array[Node] = [actor]
	for child in actor.get_children():
		if not (child is StateComponent or child is RestSite or component_of(child)):
			parts.append_array(parts_of(child))
	return parts


## How a component names a member of one of its actor's parts: `ammo` or `Lamp:light_energy`.
static func member_path(actor: Node, part: Node, member: String) -> String:
	return member if part == actor else "%s:%s" % [actor.get_path_to(part), member]


## How an expression on the actor names a member of one of its parts.
static func member_expression(actor: Node, part: Node, member: String) -> String:
	return member if part == actor else 'get_node("%s").%s' % [actor.get_path_to(part), member]


## A script that is no tool shows only its exports on the node, so this asks the script.
static func variables_of(node: Node) -> Array[Dictionary]:
	var variables: Array[Dictionary] = []
	var script: Script = node.get_script()
	if script:
		for property in script.get_script_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				variables.append(property)
	return variables


static func signals_of(node: Node) -> Array[Dictionary]:
	var signals: Array[Dictionary] = []
	var script: Script = node.get_script()
	if script:
		signals.assign(script.get_script_signal_list())
	return signals


## The constants and enums of a script and of those that it extends.
static func constants_of(script: Script) -> Dictionary:
	var constants := {}
	while script:
		constants.merge(script.get_script_constant_map())
		script = script.get_base_script()
	return constants


## The text of the node's script and of those that it extends.
static func source_of(node: Node) -> String:
	var source := ""
	var script: Script = node.get_script()
	while script:
		source += script.source_code + "\n"
		script = script.get_base_script()
	return source


static func is_player(node: Node) -> bool:
	var component := component_of(node)
	return (component != null and component.is_player) or Rules.is_in_player_group(node)


static func player_in(root: Node) -> Node:
	for component: StateComponent in find_all(root, "StateComponent"):
		if component.is_player:
			return component.get_parent()
	for node in find_all(root, "Node"):
		if node.get_groups() and Rules.is_in_player_group(node):
			return node
	return null


## The global transform, which a node of another kind does not pass on.
static func transform_3d(node: Node) -> Transform3D:
	if node is not Node3D:
		return Transform3D.IDENTITY
	return node.transform if node.top_level else transform_3d(node.get_parent()) * node.transform


static func transform_2d(node: Node) -> Transform2D:
	if node is not CanvasItem:
		return Transform2D.IDENTITY
	var own: Transform2D = node.get_transform()
	return own if node.top_level else transform_2d(node.get_parent()) * own


static func is_within(node: Node, branch: Node) -> bool:
	return node == branch or branch.is_ancestor_of(node)


static func _child(parent: Node, type: String) -> Node:
	var found := parent.find_children("*", type, false, false)
	return null if found.is_empty() else found[0]

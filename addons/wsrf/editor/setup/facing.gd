@tool
extends RefCounted
## Reads from a player's scripts which node they turn, for `facing_node`.

const Nodes := preload("../nodes.gd")
const Patterns := preload("patterns.gd")

## A statement that turns a node. The first group names the node, and is empty for the script's own.
const TURN := (
	'(?m)^\\s+(?:([$%]?[\\w/%]+|\\$"[^"]+"|get_parent\\(\\))\\.)?(?:(?:global_)?'
	+ "(?:rotation(?:_degrees)?(?:\\.y)?|(?:transform\\.)?basis|quaternion)\\s*[-+*]?=(?!=)"
	+ "|(?:look_at|rotate_y|rotate)\\()"
)
const THE_PLAYER := "^_?(owner|get_parent\\(\\)|player|actor|character|parent)(_node)?$"
const NO_BODY := "(?i)weapon|gun|sword|aim|hand|arm$|muzzle|turret|cursor|light|launcher"
const FLAT_BODY := "(?i)model|body|sprite|skin|visual|rig"


## The node that is turned in place of the player. Null if the player itself is turned, or nothing.
static func turned_node(actor: Node) -> Node:
	var turned: Array[Node] = []
	for part in Nodes.parts_of(actor):
		for found in Patterns.of(TURN).search_all(Nodes.source_of(part)):
			turned.append(_node_named(found.get_string(1), part, actor))
	if actor in turned:
		return null
	var candidates := Nodes.parts_of(actor).filter(func(part: Node) -> bool: return part in turned)
	var bodies := candidates.filter(_is_body.bind(actor))
	var has_more_parts := func(a: Node, b: Node) -> bool:
		return Nodes.parts_of(a).size() > Nodes.parts_of(b).size()
	bodies.sort_custom(has_more_parts)
	# A game in first person may turn only the head that holds the camera.
	var heads := candidates.filter(_is_head)
	return (bodies + heads).front() if bodies or heads else null


## The path as the component has it.
static func proposal(actor: Node) -> NodePath:
	var node := turned_node(actor)
	return NodePath("../%s" % actor.get_path_to(node)) if node else NodePath()


static func _node_named(name: String, part: Node, actor: Node) -> Node:
	if name in ["", "self"]:
		return part
	if name.left(1) in ["$", "%"]:
		return part.get_node_or_null(name.trim_prefix("$").replace('"', ""))
	var declared := '\\bvar %s\\b[^\\n]*?=\\s*(?:\\$|get_node\\()?"?((?<=[$"])[\\w/%%]+|%%\\w+)'
	var found := Patterns.of(declared % name.trim_suffix("()")).search(Nodes.source_of(part))
	if found:
		return part.get_node_or_null(found.get_string(1))
	if name in Nodes.variables_of(part).map(_name_of) and part.get(name) is Node:
		return part.get(name)
	if name == "get_parent()":
		return part.get_parent()
	return actor if Patterns.matches(THE_PLAYER, name) else null


static func _is_body(node: Node, actor: Node) -> bool:
	var path := str(actor.get_path_to(node))
	if Patterns.matches(NO_BODY, path) or Nodes.find_all(node, "Camera3D"):
		return false
	if node is Node2D:
		return Patterns.matches(FLAT_BODY, node.name)
	return node is Node3D and not Nodes.find_all(node, "GeometryInstance3D").is_empty()


static func _is_head(node: Node) -> bool:
	var has_camera := not Nodes.find_all(node, "Camera3D").is_empty()
	return has_camera and node.name.containsn("head")


static func _name_of(variable: Dictionary) -> String:
	return variable.name

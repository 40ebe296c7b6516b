extends RefCounted
## Names each node of the running game by a key that it has in every run, and describes it.
##
## A description has: `kind`, the same for like nodes of like instances; `parent` and `actor`,
## which are keys; `part`, its path from that actor; `name`; `variables`; `autoload`, the name of
## the one that it is in; `place`, where a finding points; `source`, where a fix goes; and, for
## an actor, `policy`.

const Nodes := preload("../../nodes.gd")
const Rules := preload("../../rules.gd")
const Patterns := preload("../../setup/patterns.gd")
const Autoloads := preload("../autoloads.gd")
const Disturber := preload("disturber.gd")
const Stage := preload("stage.gd")

const PLAYER := "player"
const CHANCE := "rand|shuffle|Time\\.|noise"

## The descriptions by key. Nodes that are gone keep theirs.
var about: Dictionary = {}

var _stage: Stage
var _keys: Dictionary[int, String] = {}
var _ids: Dictionary[String, int] = {}
var _made_up: Dictionary[Array, int] = {}
var _autoloads := Autoloads.names()


func _init(stage: Stage) -> void:
	_stage = stage


## The game's nodes by key, each after its parent. Autoloads and the player come first.
func nodes() -> Dictionary[String, Node]:
	var first: Dictionary[String, Node] = {}
	var rest: Dictionary[String, Node] = {}
	var pending: Array[Node] = [_stage.tree.root]
	while pending:
		var children: Array[Node] = pending.pop_back().get_children()
		for child in children:
			var key := key_of(child)
			if key and not child.is_queued_for_deletion():
				var is_first: bool = about[key].autoload or about[key].actor == PLAYER
				(first if is_first else rest)[key] = child
				pending.append(child)
	first.merge(rest)
	return first


## Null if it is gone.
func node_of(key: String) -> Node:
	return instance_from_id(_ids[key]) if key in _ids and is_instance_id_valid(_ids[key]) else null


## Empty for what is not the game's own.
func key_of(node: Node) -> String:
	var id := node.get_instance_id()
	if id not in _keys:
		if not node.is_inside_tree() or node == _stage.tree.root:
			return ""
		_keys[id] = _enter(node)
		_ids[_keys[id]] = id
	return _keys[id]


func _enter(node: Node) -> String:
	var parent := key_of(node.get_parent())
	if _is_of_wsrf(node) or (parent.is_empty() and node.get_parent() != _stage.tree.root):
		return ""
	var above: Dictionary = about.get(parent, {actor = "", part = "", kind = "", autoload = ""})
	var step := str(node.name)
	var kind := step
	if step.begins_with("@"):
		kind = "@" + (node.scene_file_path if node.scene_file_path else node.get_class()).get_file()
		var siblings := [node.get_parent().get_instance_id(), kind]
		_made_up[siblings] = _made_up.get(siblings, 0) + 1
		step = "%s#%d" % [kind, _made_up[siblings]]
	var key := "level" if node == _stage.level() else parent + "/" + step
	var it := {parent = parent, actor = above.actor, autoload = above.autoload}
	it.part = step if above.part == "." else above.part + "/" + step
	it.kind = (
		node.scene_file_path if node.scene_file_path and not it.actor else above.kind + "/" + kind
	)
	if parent.is_empty() and step in _autoloads:
		it.autoload = step
	var component := Nodes.component_of(node)
	if node == WSRF.get_player() or (component and component.is_registered()):
		key = PLAYER if node == WSRF.get_player() else "#" + component.get_scoped_id()
		it.merge({actor = key, part = ".", policy = _policy_of(node, component)}, true)
		it.kind = node.scene_file_path if node.scene_file_path else above.kind + "/" + kind
		if key == PLAYER:
			it.autoload = ""
	# A node that comes again under its key is described as it first was.
	if key not in about:
		about[key] = it.merged(_describe(node, component))
	return key


func _describe(node: Node, component: StateComponent) -> Dictionary:
	var level := _stage.level()
	var it := {name = str(node.name), type = node.get_class(), scene = node.scene_file_path}
	it.variables = Nodes.variables_of(node).map(func(one: Dictionary) -> String: return one.name)
	it.has_script = node.get_script() != null
	it.target = Disturber.kind_of(node) if it.has_script or it.scene else ""
	var holder := component.owner if component else (node if it.scene else node.owner)
	var is_held := holder != null and holder.scene_file_path != "" and Nodes.is_within(node, holder)
	it.source = (
		{scene = holder.scene_file_path, node = str(holder.get_path_to(node))} if is_held else {}
	)
	var root := Nodes.root_of(node)
	root = (
		level if level and Nodes.is_within(level, root) and Nodes.is_within(node, level) else root
	)
	it.place = {scene = root.scene_file_path, node = str(root.get_path_to(node))}
	if root.scene_file_path.is_empty():
		it.place = {}
	if it.name.begins_with("@"):
		it.name = it.scene.get_file() if it.scene else it.type
	return it


func _policy_of(actor: Node, component: StateComponent) -> Dictionary:
	if component == null:
		return {}
	var policy := {resets = Rules.policy_of(component), id = component.get_scoped_id()}
	for property: String in [
		"persistence",
		"memory",
		"recreate",
		"dies_when",
		"consumed_when",
		"ignored_properties",
		"persistent_properties",
		"refilled_properties",
		"dropped_properties",
		"tracked_properties",
	]:
		policy[property] = component.get(property)
	var source := "".join(Nodes.parts_of(actor).map(Nodes.source_of))
	policy.uses_chance = Patterns.matches(CHANCE, source)
	policy.awaits = Patterns.matches("await |create_timer|create_tween", source)
	return policy


static func _is_of_wsrf(node: Node) -> bool:
	var script: Script = node.get_script()
	return (
		node is StateComponent
		or node is RestSite
		or node.get_class().begins_with("WSRF")
		or (script != null and script.resource_path.begins_with("res://addons/wsrf/"))
		or (node.owner == null and node.name.begins_with("WSRF"))
		or (node.owner == null and _is_drop(node))
	)


static func _is_drop(node: Node) -> bool:
	var is_own := func(drop: Node) -> bool: return drop.owner == node
	return node.scene_file_path and Nodes.find_all(node, "WSRFDrop").any(is_own)

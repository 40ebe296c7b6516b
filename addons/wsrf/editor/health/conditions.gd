@tool
extends RefCounted
## Finds the fault in a `consumed_when` or a `dies_when`, without running any of the actor's code.

const Nodes := preload("../nodes.gd")
const Patterns := preload("../setup/patterns.gd")

const SIGNAL_PATH := "^([^:\"'(){}]+):(\\w+)$"
const QUOTED := "\"(\\\\.|[^\"\\\\])*\"|'(\\\\.|[^'\\\\])*'"
const KEYWORDS: PackedStringArray = ["self", "not", "and", "or", "in"]
## A name after a dot belongs to some other value, whose type is not known here.
const NAME := "(*UCP)(?<![\\w.])[^\\W\\d]\\w*"


## Why the condition can't work on this actor. Empty if it can.
static func fault(actor: Node, condition: String) -> String:
	var text := condition.strip_edges()
	var path := Patterns.of(SIGNAL_PATH).search(text)
	if path:
		return _signal_fault(actor, path.get_string(1), path.get_string(2))
	var expression := Expression.new()
	if text and expression.parse(text) != OK:
		return "it is neither a signal nor an expression"
	var members := members_of(actor)
	# A script with `_get` may answer to any name.
	if "_get" in members:
		return ""
	for found in Patterns.of(NAME).search_all(Patterns.of(QUOTED).sub(text, '""', true)):
		var name := found.get_string()
		if name not in members and name not in actor and not _is_built_in(name):
			return 'the actor has no "%s"' % name
	return ""


static func _signal_fault(actor: Node, path: String, name: String) -> String:
	var source := actor.get_node_or_null(path)
	if source == null:
		return 'the actor has no node "%s"' % path
	var is_named := func(declared: Dictionary) -> bool: return declared.name == name
	if source.has_signal(name) or Nodes.signals_of(source).any(is_named):
		return ""
	return '"%s" has no signal "%s"' % [path, name]


## The names that the actor's script declares.
static func members_of(actor: Node) -> Array:
	var script: Script = actor.get_script()
	if script == null:
		return []
	var declared := Nodes.variables_of(actor) + Nodes.signals_of(actor)
	declared.append_array(script.get_script_method_list())
	# A static variable is a property of the script itself.
	declared.append_array(script.get_property_list())
	var names := declared.map(func(member: Dictionary) -> String: return member.name)
	return names + Nodes.constants_of(script).keys()


## A type or a global function does not parse alone, and a constant needs no object.
static func _is_built_in(name: String) -> bool:
	var expression := Expression.new()
	if name in KEYWORDS or expression.parse(name) != OK:
		return true
	expression.execute([], null, false)
	return not expression.has_execute_failed()

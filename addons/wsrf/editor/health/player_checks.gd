@tool
extends "checks.gd"
## Whether each player's health is refilled, and its facing node is there.

const Conditions := preload("conditions.gd")
const Patterns := preload("../setup/patterns.gd")
const Vitals := preload("../setup/vitals.gd")


func run() -> void:
	for component: StateComponent in Nodes.find_all(_branch, "StateComponent"):
		if component.get_parent() == null:
			continue
		if component.is_player:
			_check_refills(component, component.get_parent())
			_check_health(component, component.get_parent())
		elif component.refilled_properties:
			var message := "It has refilled_properties, but only a player is refilled."
			var clear := _write.bind(component, "refilled_properties", PackedStringArray())
			_error("broken_refill", component, message).offer("Clear Them", clear)
		if component.facing_node and Rules.is_facing_broken(component):
			var message := 'facing_node is "%s", which is no 2D or 3D node under the actor.'
			var finding := _error("broken_facing_node", component, message % component.facing_node)
			finding.offer("Clear It", _write.bind(component, "facing_node", NodePath()))


## A path that leads nowhere is found with those of the other lists.
func _check_refills(component: StateComponent, actor: Node) -> void:
	var broken := component.get_broken_paths()
	for entry in component.refilled_properties:
		var fault := _fault(actor, entry) if Vitals.path_of(entry) not in broken else ""
		if fault:
			var message := 'refilled_properties has "%s", but %s.' % [entry, fault]
			var rest := _without(component.refilled_properties, entry)
			var remove := _write.bind(component, "refilled_properties", rest)
			_error("broken_refill", component, message).offer("Remove It", remove)


func _check_health(component: StateComponent, actor: Node) -> void:
	var refilled := Array(component.refilled_properties).map(Vitals.path_of)
	for entry in Vitals.refills(actor):
		var path := Vitals.path_of(entry)
		var is_health := Patterns.matches(Patterns.HEALTH, path.split(":")[-1])
		if is_health and path in component.persistent_properties and path not in refilled:
			var message := '"%s" is persistent, so the player respawns with none of it.' % path
			var finding := _warn("persistent_health", component, message)
			finding.offer("Refill It", _refill.bind(component, entry))


static func _fault(actor: Node, entry: String) -> String:
	if "=" not in entry:
		return ""
	var path := Vitals.path_of(entry)
	var value := entry.substr(entry.find("=") + 1).strip_edges()
	if path.is_empty() or value.is_empty():
		return "one side of the = is empty"
	if path.ends_with(":"):
		return "a whole branch takes no value"
	# An autoload is not there in the editor.
	if path.begins_with("/") or value.begins_with("/"):
		return ""
	var source := Patterns.of("^([^:\"'(){}]+):(\\w+)").search(value)
	if source:
		var node := actor.get_node_or_null(source.get_string(1))
		var exists := node and Conditions.fault(node, source.get_string(2)).is_empty()
		return "" if exists else 'the actor has no "%s"' % value
	var holder := actor.get_node_or_null(path.get_slice(":", 0)) if ":" in path else null
	if holder and Conditions.fault(holder, value).is_empty():
		return ""
	return Conditions.fault(actor, value).replace("neither a signal nor an", "no")


static func _refill(step: Transaction, component: StateComponent, entry: String) -> void:
	var kept := _without(component.persistent_properties, Vitals.path_of(entry))
	step.set_value(component, "persistent_properties", kept)
	var longer := component.refilled_properties + PackedStringArray([entry])
	step.set_value(component, "refilled_properties", longer)


static func _without(list: PackedStringArray, entry: String) -> PackedStringArray:
	return Array(list).filter(func(own: String) -> bool: return own != entry)

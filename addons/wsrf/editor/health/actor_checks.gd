@tool
extends "checks.gd"
## Whether each actor can be remembered as its component says.

const Proposals := preload("../setup/proposals.gd")
const Vitals := preload("../setup/vitals.gd")
const Conditions := preload("conditions.gd")
const CSharp := preload("csharp.gd")
const LISTS: PackedStringArray = [
	"tracked_properties",
	"ignored_properties",
	"persistent_properties",
	"dropped_properties",
	"refilled_properties",
]


func run() -> void:
	# A scene's instances are mostly alike, and there may be thousands.
	var seen := {}
	for component: StateComponent in Nodes.find_all(_branch, "StateComponent"):
		var actor := component.get_parent()
		if actor == null:
			continue
		var kind := [
			[component.owner.scene_file_path, component.owner.get_path_to(component)],
			[actor.get_class(), actor.get_script(), actor.get_child_count()],
			[component.persistence, component.memory, component.consumed_when, component.dies_when],
			Array(LISTS).map(component.get),
		]
		if kind not in seen:
			seen[kind] = true
			_check_paths(component)
			_check_variables(component, actor)
			_check_foreign_code(component, actor)
			_check_conditions(component, actor)
			_check_ending(component, actor)


func _check_paths(component: StateComponent) -> void:
	for path in component.get_broken_paths():
		var message := 'The property path "%s" leads nowhere. Was it renamed?' % path
		_error("broken_path", component, message).offer("Remove It", _unlist.bind(component, path))


func _check_variables(component: StateComponent, actor: Node) -> void:
	for part in Nodes.parts_of(actor):
		for variable in Nodes.variables_of(part):
			var type := _unsaveable_type(variable)
			var path := Nodes.member_path(actor, part, variable.name) if type else ""
			if not type or _lists(component.ignored_properties, path):
				continue
			if _saves_all(component) or _lists(component.persistent_properties, path):
				var message := 'The variable "%s" holds a %s, which a save leaves out.'
				var finding := _warn("unsaveable_variable", component, message % [path, type])
				finding.offer("Ignore It", _ignore.bind(component, path))


## WSRF sees only what C# exports, and only the properties of another extension's node.
func _check_foreign_code(component: StateComponent, actor: Node) -> void:
	for part in Nodes.parts_of(actor):
		var script: Script = part.get_script()
		var branch := "%s:" % actor.get_path_to(part)
		if (
			not (_saves_all(component) or _lists(component.persistent_properties, branch))
			or _lists(component.ignored_properties, branch)
			or component.restore_mode == StateComponent.RESTORE_SCRIPT
			or _has_hooks(part)
		):
			continue
		if script and script is not GDScript:
			_check_csharp(component, actor, part)
		elif _is_of_another_extension(part):
			var message := '"%s" is a %s of another extension. A save keeps its properties, '
			message += "but nothing that it holds beside them. If it has more, give it a script "
			message += "with _wsrf_capture and _wsrf_restore."
			_warn("unseen_state", component, message % [part.name, part.get_class()])


func _check_csharp(component: StateComponent, actor: Node, part: Node) -> void:
	var missed: PackedStringArray = []
	for member in CSharp.unexported_members(part.get_script()):
		var path := Nodes.member_path(actor, part, member)
		if not Array(LISTS).any(func(list: String) -> bool: return path in component.get(list)):
			missed.append(path)
	if missed:
		var message := "A save misses these C# members when the game runs from the editor: %s. "
		message += "An exported game saves those of Godot's own types. Give them [Export], or list "
		message += "them in tracked_properties or ignored_properties. For a type such as List, "
		message += "write _wsrf_capture and _wsrf_restore."
		_warn("unseen_state", component, message % ", ".join(missed))


func _check_conditions(component: StateComponent, actor: Node) -> void:
	var conditions: Dictionary[String, String] = {"dies_when": component.dies_when}
	if component.persistence == StateComponent.PERSISTENCE_ONE_SHOT:
		conditions["consumed_when"] = component.consumed_when
	for property in conditions:
		var fault := Conditions.fault(actor, conditions[property]) if conditions[property] else ""
		if fault:
			var message := '%s is "%s", but %s.' % [property, conditions[property], fault]
			_error("broken_condition", component, message)


func _check_ending(component: StateComponent, actor: Node) -> void:
	if component.persistence != StateComponent.PERSISTENCE_ONE_SHOT:
		return
	if component.consumed_when or component.dies_when:
		return
	# No reset reaches a unique pickup, and all of it is remembered, consumed or not.
	if component.reset_reasons.is_empty() and component.memory == StateComponent.MEMORY_EVERYTHING:
		return
	if Proposals.ends_itself(actor) or _facts.project.any_script_matches("mark_consumed\\("):
		return
	var message := "Nothing seems to free or consume this one-shot actor, so it will come back "
	message += "every time. Set consumed_when or dies_when, unless another script frees it."
	var finding := _warn("never_consumed", component, message)
	var endings := Proposals.endings(actor)
	if endings:
		finding.offer("Use " + endings[0], _write.bind(component, "consumed_when", endings[0]))


static func _saves_all(component: StateComponent) -> bool:
	return (
		component.memory == StateComponent.MEMORY_EVERYTHING
		or component.persistence != StateComponent.PERSISTENCE_RESETTABLE
	)


static func _has_hooks(node: Node) -> bool:
	return node.has_method("_wsrf_restore") or "_wsrf_restore" in Nodes.source_of(node)


static func _is_of_another_extension(node: Node) -> bool:
	var type := node.get_class()
	return (
		ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and not type.begins_with("WSRF")
	)


## The declared type of a variable, or of its items, that no save can hold. Empty if there is none.
static func _unsaveable_type(variable: Dictionary) -> String:
	if not Rules.can_store(variable.type):
		return type_string(variable.type)
	if variable.type == TYPE_OBJECT:
		var type: String = variable["class_name"]
		return "" if Rules.can_store(TYPE_OBJECT, type) else type
	if variable.type in [TYPE_ARRAY, TYPE_DICTIONARY]:
		for item: String in variable.hint_string.split(";", false):
			var is_class := ClassDB.class_exists(item)
			if is_class and not Rules.can_store(TYPE_OBJECT, item):
				return item
			for type in TYPE_MAX:
				if item == type_string(type) and not Rules.can_store(type):
					return item
	return ""


## `Lamp:` stands for that whole branch.
static func _lists(list: PackedStringArray, path: String) -> bool:
	for entry in list:
		var is_branch := entry.ends_with(":")
		if is_branch and (path.begins_with(entry) or path.begins_with(entry.left(-1) + "/")):
			return true
	return path in list


static func _ignore(step: Transaction, component: StateComponent, path: String) -> void:
	var longer := component.ignored_properties + PackedStringArray([path])
	step.set_value(component, "ignored_properties", longer)


static func _unlist(step: Transaction, component: StateComponent, path: String) -> void:
	for list in LISTS:
		var stays := func(entry: String) -> bool: return Vitals.path_of(entry) != path
		var rest := Array(component.get(list)).filter(stays)
		if rest.size() < component.get(list).size():
			step.set_value(component, list, PackedStringArray(rest))

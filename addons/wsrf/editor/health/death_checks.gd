@tool
extends "checks.gd"
## Whether hazards can catch the player, and its death can leave the drop that it describes.

const AUTOLOADS := "wsrf/save/autoloads"


func run() -> void:
	for component: StateComponent in Nodes.find_all(_branch, "StateComponent"):
		if component.get_parent() == null:
			continue
		for entry in component.dropped_properties:
			if entry.strip_edges().begins_with("/"):
				_check_autoload(component, entry)
			elif entry.strip_edges() not in component.get_broken_paths():
				_check_own(component, entry)
		if component.drop_scene:
			_check_scene(component)
	var hazards := Nodes.find_all(_branch, "WSRFHazard")
	var player := Nodes.player_in(_root) if hazards else null
	for hazard in hazards:
		_check_hazard(hazard, player)


func _check_hazard(hazard: Node, player: Node) -> void:
	var area := hazard.get_parent()
	if not (area is Area2D or area is Area3D):
		_error("missing_area", hazard, "A WSRFHazard needs an Area2D or Area3D as its parent.")
	elif player:
		var parts := Nodes.find_all(player, "CollisionObject" + area.get_class().right(2))
		var mask: int = area.get("collision_mask")
		var is_seen := func(part: Node) -> bool: return part.get("collision_layer") & mask != 0
		if parts and not parts.any(is_seen):
			var message := "The area's collision mask lacks the player's layer, so it harms nobody."
			var wider: int = mask | parts[0].get("collision_layer")
			var finding := _warn("harmless_hazard", hazard, message)
			finding.offer("Add the Layer", _write.bind(area, "collision_mask", wider))


## An entry that leads nowhere is a `broken_path`, as in the component's other lists.
func _check_own(component: StateComponent, entry: String) -> void:
	var parts := entry.strip_edges().split(":")
	var holder := component.get_parent()
	if parts.size() > 1 and holder.has_node(parts[0]):
		holder = holder.get_node(parts[0])
		parts.remove_at(0)
	if entry.strip_edges():
		_check_number(component, entry, _properties_of(holder), parts)


func _check_autoload(component: StateComponent, entry: String) -> void:
	var parts := entry.strip_edges().trim_prefix("/root/").split(":")
	var name := parts[0].get_slice("/", 0)
	var file := str(ProjectSettings.get_setting("autoload/" + name, "")).trim_prefix("*")
	if file.is_empty() or parts.size() < 2:
		_broken(component, entry, "names no number in an autoload, as /root/Game:souls would")
		return
	var found := {properties = [], is_actor = false}
	var look := func(autoload: Node) -> void:
		found.properties = _properties_of(
			autoload.get_node_or_null("." + parts[0].trim_prefix(name))
		)
		found.is_actor = Nodes.component_of(autoload) != null
	var path := ResourceUID.ensure_path(file)
	if path.get_extension() in ["tscn", "scn"]:
		_facts.project.visit(path, look)
	elif ResourceLoader.exists(path):
		found.properties = _declared_by(load(path) as Script)
	# A script may add the nodes under its autoload while the game runs.
	if found.properties or parts[0] == name:
		_check_number(component, entry, found.properties, parts.slice(1))
	if not found.is_actor and name not in ProjectSettings.get_setting(AUTOLOADS):
		var message := 'dropped_properties lists "%s", but no save holds %s. Add it to %s.'
		_warn("unsaved_drop", component, message % [entry, name, AUTOLOADS])


## What lies inside an object or a dictionary is known only while the game runs.
func _check_number(
	component: StateComponent, entry: String, properties: Array, names: PackedStringArray
) -> void:
	var at := properties.find_custom(func(it: Dictionary) -> bool: return it.name == names[0])
	if at < 0:
		_broken(component, entry, "leads nowhere")
	elif names.size() == 1 and properties[at].type not in [TYPE_INT, TYPE_FLOAT, TYPE_NIL]:
		_broken(component, entry, "is of type %s, and no number" % type_string(properties[at].type))


static func _properties_of(node: Node) -> Array:
	return _declared_by(node.get_script()) + node.get_property_list() if node else []


## A static variable is a property of the script itself.
static func _declared_by(script: Script) -> Array:
	return script.get_script_property_list() + script.get_property_list() if script else []


func _broken(component: StateComponent, entry: String, fault: String) -> void:
	var message := 'dropped_properties lists "%s", which %s.' % [entry, fault]
	_error("broken_drop", component, message).offer("Remove It", _unlist.bind(component, entry))


func _check_scene(component: StateComponent) -> void:
	var base := "2D" if component.get_parent() is Node2D else "3D"
	var suits: Array[bool] = [false]
	var is_in_area := func(drop: Node) -> bool:
		return drop.get_parent() != null and drop.get_parent().is_class("Area" + base)
	var look := func(root: Node) -> void:
		suits[0] = (
			root.is_class("Node" + base)
			and Nodes.find_all(root, "WSRFDrop").any(is_in_area)
			and Nodes.find_all(root, "StateComponent").is_empty()
		)
	if ResourceLoader.exists(component.drop_scene):
		_facts.project.visit(ResourceUID.ensure_path(component.drop_scene), look)
	if not suits[0]:
		var message := "drop_scene must be a scene with a Node%s as its root, a WSRFDrop under "
		message += "an Area%s, and no StateComponent."
		var finding := _error("broken_drop", component, message % [base, base])
		finding.offer("Use the Ready-Made One", _write.bind(component, "drop_scene", ""))


static func _unlist(step: Transaction, component: StateComponent, entry: String) -> void:
	var rest := component.dropped_properties.duplicate()
	rest.erase(entry)
	step.set_value(component, "dropped_properties", rest)

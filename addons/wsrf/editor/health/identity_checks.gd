@tool
extends "checks.gd"
## Whether each actor and world has a name of its own.

const Actors := preload("../setup/actors.gd")


func run() -> void:
	var seen: Dictionary[String, Node] = {}
	var components := Nodes.find_all(_root, "StateComponent")
	var ids := Rules.scoped_ids(components)
	for at in ids.size():
		var component: StateComponent = components[at]
		if component.stable_id.is_empty():
			_check_empty(component)
		elif ids[at] and seen.get_or_add(ids[at], component) != component:
			_report_twin(component, seen[ids[at]])
	for world: WSRFWorld in Nodes.find_all(_branch, "WSRFWorld"):
		_check_world(world)
	if _branch == _root:
		_check_level()


func _check_empty(component: StateComponent) -> void:
	var is_spawned := component.origin == StateComponent.ORIGIN_RUNTIME
	if Nodes.is_within(component, _branch) and not is_spawned and not component.is_player:
		var message := "The stable ID is empty, so no save can tell which actor this is."
		var finding := _error("empty_id", component, message)
		finding.offer("Give It an ID", _rename.bind(component, "stable_id"))


func _report_twin(component: Node, first: Node) -> void:
	if not (Nodes.is_within(component, _branch) or Nodes.is_within(first, _branch)):
		return
	# Past the instances that they share, each has a name of its own to change.
	var holder := component
	while holder.owner and not holder.owner.is_ancestor_of(first):
		holder = holder.owner
	var twin := holder.owner.get_path_to(first.get_parent())
	var message := "This actor has the same ID as %s, so the game will refuse one of them." % twin
	var property := "stable_id" if holder == component else "metadata/_wsrf_key"
	_error("duplicate_id", holder, message).offer(
		"Give It a New ID", _rename.bind(holder, property)
	)


func _check_world(world: WSRFWorld) -> void:
	var twins := _facts.twins_of(world) if world.world_id and world.owner == _root else []
	if twins:
		var message := 'The world ID "%s" is also that of %s, so they would share their state. '
		message += "Change one, or clear it."
		_error("duplicate_world_id", world, message % [world.world_id, twins[0]])


func _check_level() -> void:
	if _root.scene_file_path.is_empty() or Nodes.find_all(_root, "WSRFWorld"):
		return
	if Nodes.component_of(_root) or Nodes.find_all(_root, "RestSite").is_empty():
		return
	var swapper := _facts.swapper_of(_root.scene_file_path)
	if swapper:
		var message := "%s seems to swap this level in, but it has no WSRFWorld. " % swapper
		message += "Without one, a respawn, a travel or a load can't bring it back."
		_warn("no_world", _root, message).offer("Mark as a Level", Actors.mark_level.bind(_root))


static func _rename(step: Transaction, node: Node, property: String) -> void:
	step.set_value(node, property, Rules.new_id())

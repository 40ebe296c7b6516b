extends RefCounted
## Which scene file has the last word on a property of a living node.


## The root of the outermost scene that sets it. Null if none does.
static func setter_of(node: Node, property: String) -> Node:
	var setter: Node = null
	var holder := node
	while holder:
		var scene: PackedScene = load(holder.scene_file_path) if holder.scene_file_path else null
		var state := scene.get_state() if scene else null
		while state:
			if _sets(state, str(holder.get_path_to(node)), property):
				setter = holder
			state = state.get_base_scene_state()
		holder = holder.owner
	return setter


static func _sets(state: SceneState, path: String, property: String) -> bool:
	for at in state.get_node_count():
		if str(state.get_node_path(at)).trim_prefix("./") == path:
			for index in state.get_node_property_count(at):
				if state.get_node_property_name(at, index) == property:
					return true
	return false

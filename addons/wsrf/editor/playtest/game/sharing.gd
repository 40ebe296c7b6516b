extends RefCounted
## Finds out whether a value of an actor lies outside it: in a shared resource or a static variable.

const Census := preload("census.gd")
const Portrait := preload("portrait.gd")

## Why the value is not the actor's own. Empty if it is.
var cause := ""
## The paths from the actor to the resources that must be local. Empty if that would not help.
var local: Array[String] = []


func _init(census: Census, key: String, property: String) -> void:
	if property.begins_with(Portrait.STATIC):
		cause = "It is a static variable, which belongs to no actor."
		return
	var node := census.node_of(key)
	var holder: Object = node
	var path: String = census.about[key].part
	var steps := property.split(":")
	var is_in_scene := node != null and _is_set_by_scene(node, steps[0])
	for step in steps.slice(0, -1):
		holder = holder.get(step) as Resource if holder else null
		path += ":" + step
		if holder and holder.resource_path and not holder.resource_local_to_scene:
			var file: String = holder.resource_path
			var type := holder.get_class() if "::" in file else file
			cause = "It lies in a resource that all instances share (%s)." % type
			if is_in_scene:
				local.append(path)


## A resource that a script loads is shared, whatever it says of itself.
static func _is_set_by_scene(node: Node, property: String) -> bool:
	var holder := node if node.scene_file_path else node.owner
	while holder:
		var scene: PackedScene = load(holder.scene_file_path) if holder.scene_file_path else null
		var state := scene.get_state() if scene else null
		var path := str(holder.get_path_to(node))
		while state:
			for at in state.get_node_count():
				if str(state.get_node_path(at)).trim_prefix("./") != path:
					continue
				for index in state.get_node_property_count(at):
					if state.get_node_property_name(at, index) == property:
						return true
			state = state.get_base_scene_state()
		holder = holder.owner
	return false

extends RefCounted
## Finds those of an actor's differences that lie outside it, in a shared resource or a static
## variable, and the remedy for them.

const Census := preload("census.gd")
const Overrides := preload("overrides.gd")
const Portrait := preload("portrait.gd")
const Wording := preload("wording.gd")

## The pairs of a key and a property that are not the actor's own.
var pairs := []
## Why the first of them is not.
var cause := ""

## The paths of the resources that must be local to the scene.
var _local: Array[String] = []
## The entries for the values that this would not help.
var _tracked: Array[String] = []


func _init(census: Census, wording: Wording, differences: Array) -> void:
	for pair: Array in differences:
		var node := census.node_of(pair[0])
		var resources := _shared_along(node, pair[1])
		if resources.is_empty() and not pair[1].begins_with(Portrait.STATIC):
			continue
		pairs.append(pair)
		cause = cause if cause else _describe(resources)
		# A resource that a script loads is shared, whatever it says of itself.
		if resources and Overrides.setter_of(node, pair[1].get_slice(":", 0)):
			_local.append_array(
				resources.map(func(one: Resource) -> String: return one.resource_path)
			)
		elif not wording.is_listed(pair[0], pair[1], ["tracked_properties"]):
			_tracked.append(wording.entry(pair[0], pair[1]))


## Empty if all are listed already.
func remedy() -> Dictionary:
	if _tracked:
		return {label = "List It", entries = {tracked_properties = _tracked}}
	if _local.is_empty():
		return {}
	var made := {label = "Make It Local", local = _local}
	var file := _local[0].get_slice("::", 0)
	return made.merged({scene = file, node = "."} if file.ends_with("scn") else {})


static func _shared_along(holder: Object, property: String) -> Array[Resource]:
	var found: Array[Resource] = []
	for step in property.split(":").slice(0, -1):
		holder = holder.get(step) as Resource if holder else null
		if holder and holder.resource_path and not holder.resource_local_to_scene:
			found.append(holder)
	return found


static func _describe(resources: Array[Resource]) -> String:
	if resources.is_empty():
		return "It is a static variable, which belongs to no actor."
	var file := resources[-1].resource_path
	var name := "a " + resources[-1].get_class() if "::" in file else file
	return "It lies in %s, which all instances share." % name

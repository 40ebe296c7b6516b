@tool
extends RefCounted
## Carries out a remedy in the editor.
##
## A remedy has a `label`, and one of these: `autoload`, a name to save; `bridge`, a new script with
## its `text`; or a `scene` and a `node` with:
## `role` and `values`, for a new component; `values` to set on the component; `entries` to add
## to its lists; `local`, the paths of resources that become local to the scene.

const Nodes := preload("../nodes.gd")
const Transaction := preload("../transaction.gd")
const Proposal := preload("../evidence/proposal.gd")
const Actors := preload("../setup/actors.gd")

const AUTOLOADS := "wsrf/save/autoloads"
const BRIDGE := "wsrf/bridge/script"
const LOCAL := "resource_local_to_scene"


## Returns why it can't be done, or "".
static func apply(remedy: Dictionary) -> String:
	if "scene" not in remedy:
		return _apply_setting(remedy)
	var root := EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != remedy.scene:
		EditorInterface.open_scene_from_path(remedy.scene)
		root = EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != remedy.scene:
		return "%s did not open" % remedy.scene
	var objection := objection_to(remedy, root)
	if objection:
		return objection
	var node := root.get_node(remedy.node)
	var step := Transaction.new(remedy.label)
	if "role" in remedy:
		Actors.give_role(step, node, Proposal.PRESETS[remedy.role], remedy.values)
	else:
		var values := values_for(remedy, node)
		for property: String in values:
			step.set_value(Nodes.component_of(node), property, values[property])
	for resource in resources_for(remedy):
		step.set_on_resource(resource, LOCAL, true)
	step.commit()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	return ""


## Why the remedy does not suit its scene as that is now. Empty if it does.
static func objection_to(remedy: Dictionary, root: Node) -> String:
	var node := root.get_node_or_null(remedy.node)
	if node == null:
		return "%s has no node %s" % [remedy.scene, remedy.node]
	if "role" not in remedy and "local" not in remedy and Nodes.component_of(node) == null:
		return "%s has no StateComponent in %s" % [node.name, remedy.scene]
	if null in resources_for(remedy):
		return "%s no longer has that resource" % node.name
	return ""


## What the component's properties become.
static func values_for(remedy: Dictionary, actor: Node) -> Dictionary:
	var values: Dictionary = remedy.get("values", {}).duplicate()
	for list: String in remedy.get("entries", {}):
		values[list] = joined(Nodes.component_of(actor).get(list), remedy.entries[list])
	return values


## Their scene has to be loaded.
static func resources_for(remedy: Dictionary) -> Array[Resource]:
	var resources: Array[Resource] = []
	for path: String in remedy.get("local", []):
		resources.append(ResourceLoader.get_cached_ref(path))
	return resources


## False if it can't be written. A file that is there already is left as it is.
static func write_bridge(remedy: Dictionary) -> bool:
	if FileAccess.file_exists(remedy.bridge):
		return true
	var file := FileAccess.open(remedy.bridge, FileAccess.WRITE)
	return file != null and file.store_string(remedy.text)


static func _apply_setting(remedy: Dictionary) -> String:
	var step := Transaction.new(remedy.label)
	if "autoload" in remedy:
		step.set_setting(
			AUTOLOADS, joined(ProjectSettings.get_setting(AUTOLOADS), [remedy.autoload])
		)
	elif write_bridge(remedy):
		EditorInterface.get_resource_filesystem().update_file(remedy.bridge)
		step.set_setting(BRIDGE, remedy.bridge)
	else:
		return "%s can't be written" % remedy.bridge
	step.commit()
	return ""


static func joined(list: PackedStringArray, entries: Array) -> PackedStringArray:
	var is_new := func(entry: String) -> bool: return entry not in list
	return list + PackedStringArray(entries.filter(is_new))

@tool
extends RefCounted
## A node as a scene file describes it. The instances of a scene share the parts that they leave
## unchanged, so a part does not know its parent.

const Part := preload("part.gd")
const Source := preload("source.gd")

## The classes that each class is, in both spellings of `is_a`.
static var _lineages: Dictionary[String, Dictionary] = {}

var name := ""
## The engine's class.
var type := "Node"
var source: Source
## Whether it has a script or a scene that could not be read.
var is_unread := false
var groups: PackedStringArray = []
## The properties that its scenes set, as the files write them.
var values: Dictionary[String, String] = {}
var children: Dictionary[String, Part] = {}
## The scene that last added or changed it.
var file := ""
## The scene that added it.
var added_in := ""
## The scene that it is an instance of or, for a root, that it inherits.
var instance_of := ""
## The connections made in the scene of which it is the root. Each has `from`, `signal_name`, `to`
## and `method`, with paths from this part.
var connections: Array[Dictionary] = []
## The methods that its animations call. Each has `to` and `method`, with a path from this part.
var calls: Array[Dictionary] = []
var animations: PackedStringArray = []
## The scripts of the resources that its properties hold, by property.
var resources: Dictionary[String, Source] = {}


## A copy that a scene may change.
func copy_for(scene: String) -> Part:
	var copy := Part.new()
	copy.name = name
	copy.type = type
	copy.source = source
	copy.is_unread = is_unread
	copy.groups = groups.duplicate()
	copy.values = values.duplicate()
	copy.children = children.duplicate()
	copy.file = scene
	copy.added_in = added_in
	copy.instance_of = instance_of
	copy.connections = connections.duplicate()
	copy.calls = calls.duplicate()
	copy.animations = animations.duplicate()
	copy.resources = resources.duplicate()
	return copy


## Whether it is of one of these classes. `Area` stands for both `Area2D` and `Area3D`.
func is_a(...classes: Array) -> bool:
	if type not in _lineages:
		_lineages[type] = {}
		var above := type
		while ClassDB.class_exists(above):
			_lineages[type][above] = true
			_lineages[type][above.trim_suffix("2D").trim_suffix("3D")] = true
			above = ClassDB.get_parent_class(above)
	for wanted: String in classes:
		if wanted in _lineages[type]:
			return true
	return false


func is_spatial() -> bool:
	return is_a("Node2D", "Node3D")


## Whether it is an instance of an imported model.
func is_model() -> bool:
	return instance_of != "" and instance_of.get_extension() not in ["tscn", "scn"]


## Its name, and those of its scene and its script.
func title() -> String:
	return "%s %s %s" % [name, instance_of.get_file(), " ".join(source.names) if source else ""]


func child_of_type(wanted: String) -> Part:
	for child: Part in children.values():
		if child.type == wanted:
			return child
	return null


## Whether it has WSRF's nodes already.
func is_marked() -> bool:
	return child_of_type("StateComponent") != null or child_of_type("RestSite") != null


func is_marked_as_player() -> bool:
	var component := child_of_type("StateComponent")
	return component != null and component.values.get("is_player") == "true"


## The path of `to`, which is given from the node at `from`. The root's path is `.`.
static func join(from: String, to: String) -> String:
	var steps: PackedStringArray = []
	for step in (from + "/" + to).split("/", false):
		if step == ".." and steps and steps[-1] != "..":
			steps.remove_at(steps.size() - 1)
		elif step != ".":
			steps.append(step)
	return "/".join(steps) if steps else "."

@tool
extends RefCounted
## A node as a scene file describes it. The instances of a scene share the parts that they leave
## unchanged, so a part does not know its parent.

const Part := preload("part.gd")
const Source := preload("source.gd")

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
	for wanted: String in classes:
		for full: String in [wanted, wanted + "2D", wanted + "3D"]:
			if ClassDB.class_exists(type) and ClassDB.is_parent_class(type, full):
				return true
	return false


func is_spatial() -> bool:
	return is_a("Node2D", "Node3D")


func child_of_type(wanted: String) -> Part:
	for child: Part in children.values():
		if child.type == wanted:
			return child
	return null


## Whether it has WSRF's nodes already.
func is_marked() -> bool:
	return child_of_type("StateComponent") != null or child_of_type("RestSite") != null


## The path of `to`, which is given from the node at `from`. The root's path is `.`.
static func join(from: String, to: String) -> String:
	var steps: PackedStringArray = []
	for step in (from + "/" + to).split("/", false):
		if step == ".." and steps and steps[-1] != "..":
			steps.remove_at(steps.size() - 1)
		elif step != ".":
			steps.append(step)
	return "/".join(steps) if steps else "."

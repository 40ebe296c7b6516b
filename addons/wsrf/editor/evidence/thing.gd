@tool
extends RefCounted
## A node that may deserve a role, with the parts that belong to it and the way it gets into play.

const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Source := preload("source.gd")
const Sources := preload("sources.gd")

const FREE := "(queue_free\\b|free\\(|call_deferred\\(&?[\"'](queue_)?free)"
const FREES_ITSELF := "(?<![\\w.\"'])(self\\.)?" + FREE + "|\\(self, *[\"']queue_free"
const FREES_ITS_OWNER := (
	"(?<![\\w.])_?(owner|get_owner\\(\\)|get_parent\\(\\)(\\.get_parent\\(\\))*|parent|actor|entity"
	+ "|enemy|boss|character|host|agent|root)(_node)?\\."
	+ FREE
)
const CARRIER := "(?i)(throw|carry|carri|lift|grabb)able"

var root: Part
## The scene of which it is the root. Empty for a node that is built into another scene.
var scene := ""
## Its parts by their paths from the root, which is `.`. Displays and other actors are left out.
var parts: Dictionary[String, Part] = {}
## The scripts of its parts and of the objects that they make or hold.
var scripts: Array[Source] = []
## The names of the signals that the editor connected from or to one of its parts.
var heard: PackedStringArray = []
## The methods of its root that connections and animations call.
var called: PackedStringArray = []
## The names of the scenes that it inherits.
var bases: PackedStringArray = []
var is_placed := false
## Whether a part lets the player carry or throw it. That part is left out, as it is seldom at work.
var is_carried := false
## Whether a script frees the nodes of its class or group that it meets.
var is_freed_by_others := false
## The file that names its scene, and so makes it in play. Empty if there is none.
var spawner := ""


## `stands_alone` says of a part whether it is an actor of its own.
func _init(part: Part, sources: Sources, stands_alone: Callable) -> void:
	root = part
	_gather(part, ".", stands_alone)
	var found: Dictionary[Source, bool] = {}
	for path in parts:
		hear(parts[path].connections, path)
		for call in parts[path].calls:
			if Part.join(path, call.to) == ".":
				called.append(call.method)
		for held: Source in parts[path].resources.values():
			found[held] = true
		if parts[path].source and parts[path].source not in found:
			found[parts[path].source] = true
			for made in sources.made_by(parts[path].source):
				found[made] = true
	scripts = found.keys()
	var kinds := root.groups + (root.source.names if root.source else PackedStringArray())
	is_freed_by_others = Array(kinds).any(sources.is_freed)


## Takes in connections whose paths start at the part at `path`.
func hear(connections: Array, path := ".") -> void:
	for connection: Dictionary in connections:
		heard.append(connection.signal_name)
		if Part.join(path, connection.to) == ".":
			called.append(connection.method)


## Whether any of its scripts matches.
func says(pattern: String) -> bool:
	return scripts.any(func(source: Source) -> bool: return source.says(pattern))


func root_says(pattern: String) -> bool:
	return root.source != null and root.source.says(pattern)


func has(...classes: Array) -> bool:
	return parts.values().any(func(part: Part) -> bool: return part.is_a.callv(classes))


## Whether a part under the root has such a name, scene or script.
func has_named(pattern: String) -> bool:
	var is_named := func(part: Part) -> bool: return Patterns.matches(pattern, part.title())
	return parts.values().slice(1).any(is_named)


func has_animation(pattern: String) -> bool:
	for part: Part in parts.values():
		if Patterns.matches(pattern, "\n".join(part.animations)):
			return true
	return false


func frees_itself() -> bool:
	if is_freed_by_its_scene() or root_says(FREES_ITSELF):
		return true
	return scripts.any(
		func(it: Source) -> bool: return it != root.source and it.says(FREES_ITS_OWNER)
	)


func is_freed_by_its_scene() -> bool:
	return "queue_free" in called or "free" in called


func _gather(part: Part, path: String, stands_alone: Callable) -> void:
	parts[path] = part
	for child: Part in part.children.values():
		if child.source and Patterns.matches(CARRIER, child.name):
			is_carried = true
		elif not child.is_a("Control", "CanvasLayer") and not stands_alone.call(child):
			_gather(child, child.name if path == "." else path + "/" + child.name, stands_alone)

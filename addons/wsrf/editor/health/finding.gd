@tool
extends RefCounted
## One thing that Health Check found.

const Nodes := preload("../nodes.gd")
const Transaction := preload("../transaction.gd")

const ERROR := "error"
const WARNING := "warning"

## Stable, in snake_case.
var code: String
## `ERROR` where something will not work, and `WARNING` where it may not.
var severity: String
var message: String
## Null for a project setting, and in a scene that is not open.
var node: Node
var scene_path := ""
## From the root of that scene.
var node_path := NodePath()
## What the fix does, in a few words. Empty where none is safe.
var fix_label := ""
## The same for one fault, however many instances of its scene show it.
var origin: String

var _fix: Callable


func _init(its_code: String, its_severity: String, about: Node, text: String) -> void:
	code = its_code
	severity = its_severity
	node = about
	message = text
	origin = code + message
	if node:
		var root := Nodes.root_of(node)
		var file := node.owner if node.owner else node
		scene_path = root.scene_file_path
		node_path = root.get_path_to(node)
		origin = "%s %s %s" % [file.scene_file_path, file.get_path_to(node), origin]


func _to_string() -> String:
	return "%s: %s [%s]" % [describe_place(), message, code]


## `mend` takes a transaction. A node inside an instance is better mended in its own scene.
func offer(label: String, mend: Callable) -> void:
	if not is_in_instance():
		fix_label = label
		_fix = mend


func is_in_instance() -> bool:
	return is_instance_valid(node) and node.owner != null and node.owner.owner != null


## True while there is a fix, and its scene is the edited one.
func can_fix() -> bool:
	return (
		_fix.is_valid()
		and Engine.is_editor_hint()
		and is_instance_valid(node)
		and Nodes.root_of(node) == EditorInterface.get_edited_scene_root()
	)


## One step of undo.
func fix() -> void:
	if not can_fix():
		push_warning("WSRF: this finding has no fix in the edited scene: %s" % self)
		return
	var step := Transaction.new(fix_label)
	_fix.call(step)
	step.commit()


## Lets go of a scene that is about to be freed.
func detach() -> void:
	node = null
	_fix = Callable()


func describe_place() -> String:
	if node_path.is_empty() or node_path == ^".":
		return scene_path if scene_path or node_path else "Project Settings"
	return "%s, %s" % [scene_path, node_path] if scene_path else str(node_path)


func to_dictionary() -> Dictionary:
	return {
		code = code,
		severity = severity,
		message = message,
		scene = scene_path,
		node = str(node_path)
	}

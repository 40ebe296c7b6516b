@tool
extends RefCounted
## Changes that take effect at once and, when committed, become one step of the editor's undo.

var _title: String
var _root: Node
var _added: Array[Node] = []
var _do: Array[Array] = []
var _undo: Array[Array] = []


## `root` is for a scene that is not the edited one. Such a transaction is never committed.
func _init(title: String, root: Node = null) -> void:
	_title = title
	_root = root if root else EditorInterface.get_edited_scene_root()


## The values of the properties that the object's own class declares, in their order.
static func snapshot(object: Object) -> Dictionary:
	var values := {}
	for property in ClassDB.class_get_property_list(object.get_class(), true):
		if ClassDB.class_get_property_setter(object.get_class(), property.name):
			values[property.name] = object.get(property.name)
	return values


func add(parent: Node, node: Node, name: String) -> Node:
	node.name = name
	_open(parent)
	_added.append(node)
	_step([&"_attach", parent, node], [&"_detach", node])
	return node


func set_value(node: Node, property: String, value: Variant) -> void:
	_open(node)
	_step([&"_write", node, {property: value}], [&"_write", node, {property: node.get(property)}])


## A resource that has a file of its own is saved with the scene.
func set_on_resource(resource: Resource, property: String, value: Variant) -> void:
	var before: Variant = resource.get(property)
	_step(
		[&"_write_resource", resource, property, value],
		[&"_write_resource", resource, property, before]
	)


## Runs `change`, which may write any of the properties in the node's snapshot.
func edit(node: Node, change: Callable) -> void:
	var before := snapshot(node)
	change.call()
	var after := snapshot(node)
	if after != before:
		_open(node)
		_step([&"_write", node, after], [&"_write", node, before])


func set_setting(setting: String, value: Variant) -> void:
	var before: Variant = ProjectSettings.get_setting(setting)
	_step([&"_write_setting", setting, value], [&"_write_setting", setting, before])


func commit() -> void:
	if _do.is_empty():
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(_title, UndoRedo.MERGE_DISABLE, _root)
	history.add_do_method(self, &"_redo_all")
	history.add_undo_method(self, &"_undo_all")
	for node in _added:
		history.add_do_reference(node)
	history.commit_action(false)


## A scene keeps no change inside an instance unless that has editable children.
func _open(node: Node) -> void:
	var instance := node.owner
	while instance and instance != _root:
		if not _root.is_editable_instance(instance):
			_step([&"_set_editable", instance, true], [&"_set_editable", instance, false])
		instance = instance.owner


func _step(forward: Array, back: Array) -> void:
	_do.append(forward)
	_undo.append(back)
	_run(forward)


func _redo_all() -> void:
	for step in _do:
		_run(step)


func _undo_all() -> void:
	for at in _undo.size():
		_run(_undo[-1 - at])


func _run(step: Array) -> void:
	callv(step[0], step.slice(1))


func _attach(parent: Node, node: Node) -> void:
	parent.add_child(node, true)
	node.owner = _root
	for inner in node.find_children("*", "", true, false):
		inner.owner = _root


func _detach(node: Node) -> void:
	node.get_parent().remove_child(node)


## In order, since a preset overwrites the properties after it.
func _write(node: Node, values: Dictionary) -> void:
	for property: String in values:
		if not is_same(node.get(property), values[property]):
			node.set(property, values[property])
	node.notify_property_list_changed()
	node.update_configuration_warnings()


## `set` also marks the resource as edited, so the editor saves it.
func _write_resource(resource: Resource, property: String, value: Variant) -> void:
	resource.set(property, value)


func _write_setting(setting: String, value: Variant) -> void:
	ProjectSettings.set_setting(setting, value)
	ProjectSettings.save()


func _set_editable(instance: Node, editable: bool) -> void:
	_root.set_editable_instance(instance, editable)

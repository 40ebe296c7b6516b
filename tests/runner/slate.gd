@tool
extends RefCounted
## Notes how things stand before the first test, and puts them back after each.

var _tree: SceneTree
var _nodes: Array[Node]
var _actions := InputMap.get_actions()
var _settings := _read_settings()
var _properties := {}


func _init(tree: SceneTree) -> void:
	_tree = tree
	_nodes = tree.root.get_children()
	if not Engine.is_editor_hint():
		for property in ["bridge", "presenter", "active_slot"]:
			_properties[property] = WSRF.get(property)


func wipe() -> void:
	if not Engine.is_editor_hint():
		await _wipe_game()
	var now := _read_settings()
	for setting in now.merged(_settings):
		if not is_same(now.get(setting), _settings.get(setting)):
			ProjectSettings.set_setting(setting, _settings.get(setting))
	if not Engine.is_editor_hint():
		await _restart_game()


func _wipe_game() -> void:
	_tree.paused = false
	Engine.time_scale = 1.0
	for action in InputMap.get_actions():
		Input.action_release(action)
		if action not in _actions:
			InputMap.erase_action(action)
	_disconnect_lambdas(WSRF)
	for node in _tree.root.get_children():
		if is_instance_valid(node) and node not in _nodes and not node.name.begins_with("WSRF"):
			node.queue_free()
	await _tree.process_frame


func _restart_game() -> void:
	_tree.change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await _tree.scene_changed
	await _tree.process_frame
	await _start_new_game()
	_tree.paused = false
	_empty_folder("user://")


func _start_new_game() -> void:
	for property in _properties:
		if not is_same(WSRF.get(property), _properties[property]):
			WSRF.set(property, _properties[property])
	WSRF.close_menu()
	while WSRF.is_busy():
		await _tree.process_frame
	await WSRF.new_game().wait()
	await _tree.process_frame


## A lambda that doesn't use `self` belongs to its script, and so outlives its test.
static func _disconnect_lambdas(object: Object) -> void:
	for declared in object.get_signal_list():
		for connection in object.get_signal_connection_list(declared.name):
			if connection.callable.get_object() is GDScript:
				object.disconnect(declared.name, connection.callable)


static func _read_settings() -> Dictionary:
	var values := {}
	for property in ProjectSettings.get_property_list():
		if ProjectSettings.has_setting(property.name):
			values[property.name] = ProjectSettings.get_setting(property.name)
	return values


static func _empty_folder(path: String) -> void:
	var folder := DirAccess.open(path)
	if folder == null:
		return
	folder.include_hidden = true
	for file in folder.get_files():
		folder.remove(file)
	for inner in folder.get_directories():
		if inner != "shader_cache":
			if not folder.is_link(inner):
				_empty_folder(path.path_join(inner))
			folder.remove(inner)

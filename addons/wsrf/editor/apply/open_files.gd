@tool
extends RefCounted
## Keeps what the editor has open in step with the files that Set Up Game changes.

const Changes := preload("changes.gd")
const Origins := preload("origins.gd")
const SettingsText := preload("settings_text.gd")


## Saves the open scenes, and the open scripts among `paths`. Returns the errors.
static func save(paths: Array) -> PackedStringArray:
	for root in EditorInterface.get_open_scene_roots():
		if root.scene_file_path.is_empty():
			return ['The open scene "%s" has no file yet. Save it or close it.' % root.name]
	var editors := _script_editors()
	for script in editors:
		var code := editors[script]
		if script.resource_path in paths and code.get_version() != code.get_saved_version():
			script.source_code = code.text
			if Changes.is_read_only(script.resource_path) or ResourceSaver.save(script) != OK:
				return ["%s has unsaved changes, and can't be saved." % script.resource_path]
	EditorInterface.save_all_scenes()
	return []


## Await it after the files have been written.
static func reload(changes: Changes) -> void:
	var paths := PackedStringArray(changes.files.keys())
	if changes.settings:
		_reload_settings(changes.settings.keys())
	var index := EditorInterface.get_resource_filesystem()
	for path in paths:
		if path.get_extension() == "gd" and ResourceLoader.has_cached(path):
			_reload_script(load(path))
		if path != SettingsText.FILE:
			index.update_file(path)
	# The editor answers these as it does when another program has changed the files.
	index.resources_reload.emit(paths)
	EditorInterface.get_script_editor().notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
	await _reload_scenes(paths, index.get_tree())


## The editor opens no scene in the frame in which it has opened one.
static func _reload_scenes(paths: PackedStringArray, tree: SceneTree) -> void:
	var root := EditorInterface.get_edited_scene_root()
	var edited := root.scene_file_path if root else ""
	for scene in Origins.in_order(EditorInterface.get_open_scenes()):
		# A read-only scene may still have unsaved changes. Godot updates it at a change of tabs.
		if Array(Origins.within(scene)).any(paths.has) and not Changes.is_read_only(scene):
			await tree.process_frame
			EditorInterface.reload_scene_from_path(scene)
	await tree.process_frame
	if edited:
		EditorInterface.open_scene_from_path(edited)


static func _reload_settings(settings: Array) -> void:
	var bytes := FileAccess.get_file_as_bytes(SettingsText.FILE)
	for setting: String in settings:
		var value: Variant = SettingsText.value_in(bytes.get_string_from_utf8(), setting)
		var is_default := value == null and ProjectSettings.has_setting(setting)
		ProjectSettings.set_setting(
			setting, ProjectSettings.property_get_revert(setting) if is_default else value
		)
	# Only its own save keeps the editor from asking to reload the file, but that rewrites all of it.
	ProjectSettings.save()
	Changes.write(SettingsText.FILE, bytes)


static func _reload_script(script: Script) -> void:
	script.source_code = FileAccess.get_file_as_string(script.resource_path)
	script.reload(true)
	var code: CodeEdit = _script_editors().get(script)
	if code:
		var lines := script.source_code.replace("\r", "").split("\n")
		for at in mini(lines.size(), code.get_line_count()):
			if code.get_line(at) != lines[at]:
				code.set_line(at, lines[at])
		code.tag_saved_version()


## The editor lists its scripts and its tabs in one order, with plain text files among the tabs.
static func _script_editors() -> Dictionary[Script, CodeEdit]:
	var scripts := EditorInterface.get_script_editor().get_open_scripts()
	var editors: Dictionary[Script, CodeEdit] = {}
	for tab in EditorInterface.get_script_editor().get_open_script_editors():
		if tab.is_class("ScriptTextEditor"):
			editors[scripts[editors.size()]] = tab.get_base_editor()
	return editors

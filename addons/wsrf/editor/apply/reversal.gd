@tool
extends RefCounted
## Takes Apply's changes out of a file that has been saved again since, and keeps the later work.

const Lines := preload("lines.gd")
const SceneText := preload("scene_text.gd")
const Sections := preload("sections.gd")
const SettingsText := preload("settings_text.gd")


## Each of these gives the new text, or "" if the later work builds on what would go.
static func of_script(before: String, after: String, now: String) -> String:
	var old := Lines.of(before)
	var made := Lines.of(after)
	for at in old.size() if old.size() == made.size() else 0:
		if old[at] != made[at] and made[at] in Lines.of(now):
			now = Lines.replace(now, at + 1, made[at], old[at])
	return now if old.size() == made.size() else ""


## A setting that has been changed again stays so.
static func of_settings(settings: Dictionary, now: String) -> String:
	for setting: String in settings:
		if var_to_str(SettingsText.value_in(now, setting)) == var_to_str(settings[setting][1]):
			now = SettingsText.with(now, setting, settings[setting][0])
	return now


static func of_scene(before: String, after: String, now: String) -> String:
	var text := Sections.new(now)
	var sections := _by_name(text)
	var old := _contents(Sections.new(before))
	var made := _contents(Sections.new(after))
	var present := _contents(text)
	var added := made.keys().filter(func(name: Array) -> bool: return name not in old)
	var in_use := _paths_in_use(sections, added)
	for name: Array in made:
		if made[name] == old.get(name):
			continue
		if name not in present:
			# The node may have been deleted, or only be elsewhere now.
			if name[0] == "node" and ["node", SceneText.parent_of(name[1])] not in present:
				return ""
		elif name in old:
			_put_back(text, sections[name], old[name], made[name])
		elif name[1] not in in_use and present[name] == made[name]:
			text.remove(sections[name].span)
		elif name[0] != "editable":
			return ""
	return text.result()


static func _put_back(
	text: Sections, section: Sections.Section, old: Dictionary, made: Dictionary
) -> void:
	for key in section.keys:
		if text.text_of(section.keys[key]) == made.get(key) and made[key] != old.get(key):
			if key in old:
				text.put(section, key, old[key])
			else:
				text.remove(section.keys[key])


## The nodes that have a connection, a child or a changed part that Apply did not give them.
static func _paths_in_use(sections: Dictionary, added: Array) -> Dictionary[String, bool]:
	var paths: Dictionary[String, bool] = {}
	for name: Array in sections:
		for end: String in [] if name in added else ["parent", "from", "to"]:
			var path := SceneText.attribute(sections[name], end)
			while path and path != ".":
				paths[path] = true
				path = SceneText.parent_of(path)
	return paths


## A section's name is its kind, and what tells it from others however Godot writes its header.
static func _by_name(text: Sections) -> Dictionary[Array, Sections.Section]:
	var sections: Dictionary[Array, Sections.Section] = {}
	for section in text.all:
		var kind := section.header.substr(1).get_slice(" ", 0)
		var id := section.header
		match kind:
			"node":
				id = SceneText.path_of(section)
			"sub_resource":
				id = SceneText.attribute(section, "id")
			"editable":
				id = SceneText.attribute(section, "path")
		sections[[kind, id]] = section
	return sections


## Each section's lines by their keys.
static func _contents(text: Sections) -> Dictionary[Array, Dictionary]:
	var contents: Dictionary[Array, Dictionary] = {}
	var sections := _by_name(text)
	for name in sections:
		contents[name] = {}
		for key in sections[name].keys:
			contents[name][key] = text.text_of(sections[name].keys[key])
	return contents

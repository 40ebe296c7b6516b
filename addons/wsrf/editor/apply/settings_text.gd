@tool
extends RefCounted
## Changes one setting in the text of `project.godot`. Godot's own save would rewrite all of it.

const Sections := preload("sections.gd")

const FILE := "res://project.godot"


## Null takes the setting out.
static func with(text: String, setting: String, value: Variant) -> String:
	var sections := Sections.new(text)
	var header := "[%s]" % setting.get_slice("/", 0)
	var key := setting.substr(setting.find("/") + 1)
	var line := "%s=%s" % [key, var_to_str(value)]
	var at := sections.all.rfind_custom(
		func(section: Sections.Section) -> bool: return section.header == header
	)
	if value != null and at >= 0:
		sections.put(sections.all[at], key, line)
	elif value != null:
		sections.insert(sections.end_before(text.length()), "\n\n%s\n\n%s" % [header, line])
	elif at >= 0 and key in sections.all[at].keys:
		var section := sections.all[at]
		sections.remove(section.keys[key] if section.keys.size() > 1 else section.span)
	return sections.result()


## Null if the text does not have it.
static func value_in(text: String, setting: String) -> Variant:
	var file := ConfigFile.new()
	file.parse(text)
	var section := setting.get_slice("/", 0)
	var key := setting.substr(setting.find("/") + 1)
	return file.get_value(section, key) if file.has_section_key(section, key) else null

@tool
extends RefCounted
## The resources that one text scene or resource file names or holds.

const Patterns := preload("../setup/patterns.gd")
const Section := preload("section.gd")

const REFERENCE := '(Ext|Sub)Resource\\(\\s*"?([^")\\s]+)"?\\s*\\)'
const METHOD_TRACK := '(?s)/type = "method".*?/path = NodePath\\("(.*?)"\\)(.*?)(?=/type = |$)'

var sections: Array[Section]

var _paths: Dictionary[String, String] = {}
var _inner: Dictionary[String, Section] = {}


func _init(file: String, text: String) -> void:
	sections = Section.all_in(text)
	for section in sections:
		if section.kind == "sub_resource":
			_inner[section.attribute("id")] = section
		elif section.kind == "ext_resource":
			var by_uid := locate(section.attribute("uid"), file)
			var by_path := locate(section.attribute("path"), file)
			_paths[section.attribute("id")] = by_uid if FileAccess.file_exists(by_uid) else by_path


## The file that a UID, a path, or a path from the file `from` names. Empty for an unknown UID.
static func locate(name: String, from := "res://") -> String:
	if name.begins_with("uid://"):
		var id := ResourceUID.text_to_id(name)
		return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	if name.is_empty() or "://" in name:
		return name
	return from.get_base_dir().path_join(name).simplify_path()


## The other files that a value names.
func files_in(value: String) -> PackedStringArray:
	var files: PackedStringArray = []
	for found in Patterns.of(REFERENCE).search_all(value):
		if found.get_string(1) == "Ext" and found.get_string(2) in _paths:
			files.append(_paths[found.get_string(2)])
	return files


## The resources inside this file that a value names.
func inner_in(value: String) -> Array[Section]:
	var inner: Array[Section] = []
	for found in Patterns.of(REFERENCE).search_all(value):
		if found.get_string(1) == "Sub" and found.get_string(2) in _inner:
			inner.append(_inner[found.get_string(2)])
	return inner


## The section of a resource file's own properties, or null.
func main() -> Section:
	return sections[-1] if sections and sections[-1].kind == "resource" else null


## The calls of an animation's method tracks, each with `to` and `method`.
static func calls_of(animation: Section) -> Array[Dictionary]:
	var calls: Array[Dictionary] = []
	for track in Patterns.of(METHOD_TRACK).search_all(animation.body):
		for key in Patterns.of('"method": &?"(\\w+)"').search_all(track.get_string(2)):
			calls.append({to = track.get_string(1), method = key.get_string(1)})
	return calls

@tool
extends RefCounted
## Reads text scenes into parts, each once. Nothing is loaded, so none of the game's code runs.

const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Project := preload("../project.gd")
const Resources := preload("resources.gd")
const Section := preload("section.gd")
const Source := preload("source.gd")
const Sources := preload("sources.gd")

## The files that could not be read, each with the reason.
var unread: Dictionary[String, String] = {}
var sources: Sources

var _project: Project
var _roots: Dictionary[String, Part] = {}
var _resources: Dictionary[String, Resources] = {}


func _init(project: Project) -> void:
	_project = project
	sources = Sources.new(project)


## Null for a scene that can't be read.
func root_of(scene: String) -> Part:
	if scene not in _roots:
		# A scene that holds itself finds this null.
		_roots[scene] = null
		if scene.get_extension() == "scn":
			unread[scene] = "It is a binary scene. Save it as a .tscn to have it read."
		elif scene.get_extension() == "tscn" and FileAccess.file_exists(scene):
			_roots[scene] = _read(scene)
	return _roots[scene]


func resources_of(file: String) -> Resources:
	if file not in _resources:
		_resources[file] = Resources.new(file, _project.text(file))
	return _resources[file]


func _read(scene: String) -> Part:
	var sections := resources_of(scene).sections
	if Patterns.matches("(?m)^<{7} ", _project.text(scene)):
		return _give_up(scene, "It has the marks of a merge conflict.")
	var root: Part
	for section in sections:
		if section.kind == "connection" and root:
			var connection := {signal_name = section.attribute("signal")}
			for key: String in ["from", "to", "method"]:
				connection[key] = section.attribute(key)
			root.connections.append(connection)
		elif section.kind == "node":
			if (root == null) == ("parent" in section.attributes):
				return _give_up(scene, "It is damaged: it has no root node, or two.")
			var part := _place(scene, section, root)
			if part == null:
				var message := 'The scene of its node "%s" is missing or damaged, or holds this one.'
				return _give_up(scene, message % section.attribute("name"))
			_fill(part, section, resources_of(scene))
			root = root if root else part
	return root if root else _give_up(scene, "It is damaged: it has no nodes.")


func _give_up(scene: String, reason: String) -> Part:
	unread[scene] = reason
	return null


## Adds the section's node to the scene, or finds the inherited node that it changes.
func _place(scene: String, section: Section, root: Part) -> Part:
	var name := section.attribute("name")
	var parent := root
	for step in section.attribute("parent").split("/", false):
		parent = parent if step == "." else _own_child(parent, step, scene)
	var instanced := resources_of(scene).files_in(section.attribute("instance"))
	if "instance_placeholder" in section.attributes:
		instanced = [Resources.locate(section.attribute("instance_placeholder"))]
	if parent and instanced.is_empty() and "type" not in section.attributes:
		return _own_child(parent, name, scene)
	var part := _instance(instanced[0], scene) if instanced else Part.new()
	if part == null:
		return null
	part.name = name
	part.file = scene
	part.added_in = scene
	if "type" in section.attributes:
		part.type = section.attribute("type")
	if parent:
		parent.children[name] = part
	return part


func _instance(instanced: String, scene: String) -> Part:
	var base := root_of(instanced)
	if base == null and instanced.get_extension() == "tscn":
		return null
	var part := base.copy_for(scene) if base else Part.new()
	part.instance_of = instanced
	if base == null:
		# All that is neither a text scene nor a binary one is an imported model.
		part.is_unread = instanced.get_extension() == "scn"
		part.type = "Node" if part.is_unread else "Node3D"
	return part


## A child that this scene may change. The nodes of an imported model are made up as they are named.
func _own_child(parent: Part, name: String, scene: String) -> Part:
	if name not in parent.children:
		parent.children[name] = Part.new()
		parent.children[name].name = name
	if parent.children[name].file != scene:
		parent.children[name] = parent.children[name].copy_for(scene)
	return parent.children[name]


func _fill(part: Part, section: Section, resources: Resources) -> void:
	part.groups.append_array(Section.strings_in(section.attribute("groups")))
	var values := section.properties()
	part.values.merge(values, true)
	for property in values:
		var value := values[property]
		if property == "script":
			part.source = _script_in(value, resources, part.file)
			part.is_unread = part.source == null and value != "null"
			if part.source and part.source.native and part.type in ["Node", "Node3D"]:
				part.type = part.type if part.is_a(part.source.native) else part.source.native
		elif property.begins_with("libraries"):
			_add_animations(part, value, resources)
		elif part.source and property in part.source.variables and "Resource(" in value:
			for held in _held(value, resources):
				var script: String = held.section.properties().get("script", "")
				var source := _script_in(script, held.resources, part.file)
				if source:
					part.resources[property] = source


func _script_in(value: String, resources: Resources, file: String) -> Source:
	for path in resources.files_in(value):
		return sources.at(path)
	for inner in resources.inner_in(value):
		var text: String = inner.properties().get("script/source", "")
		return sources.from_text(file, Section.unquote(text))
	return null


func _add_animations(mixer: Part, value: String, resources: Resources) -> void:
	var base := Patterns.group('"(.*)"', mixer.values.get("root_node", '".."'))
	for library in _held(value, resources):
		for entry in Patterns.of('(?m)^&?"(.*)": (.*)').search_all(library.section.body):
			mixer.animations.append(entry.get_string(1))
			for animation in _held(entry.get_string(2), library.resources):
				for call in Resources.calls_of(animation.section):
					mixer.calls.append({to = Part.join(base, call.to), method = call.method})


## The text resources that a value names, each as its `section` and the `resources` of its file.
func _held(value: String, resources: Resources) -> Array[Dictionary]:
	var held: Array[Dictionary] = []
	for inner in resources.inner_in(value):
		held.append({section = inner, resources = resources})
	for path in resources.files_in(value):
		if path.get_extension() == "tres" and resources_of(path).main():
			held.append({section = resources_of(path).main(), resources = resources_of(path)})
	return held

extends RefCounted
## Writes remedies into the project's files, for the command line's `--fix`.

const Nodes := preload("../../nodes.gd")
const Project := preload("../../project.gd")
const BinaryScene := preload("../../apply/binary_scene.gd")
const Changes := preload("../../apply/changes.gd")
const Lines := preload("../../apply/lines.gd")
const Plan := preload("../../apply/plan.gd")
const SceneText := preload("../../apply/scene_text.gd")
const Sections := preload("../../apply/sections.gd")
const Proposal := preload("../../evidence/proposal.gd")
const Proposals := preload("../../setup/proposals.gd")
const Fixes := preload("../fixes.gd")
const Reporter := preload("reporter.gd")

var _reporter: Reporter
var _project := Project.new(false)
var _proposals: Array[Proposal] = []
var _errors: PackedStringArray = []
## The new text of each file that is edited here, and not by a proposal.
var _texts: Dictionary[String, String] = {}
## The values that each component has been given so far, by scene and node.
var _given: Dictionary[Array, Dictionary] = {}


func _init(reporter: Reporter) -> void:
	_reporter = reporter


## Whether all were written.
func run() -> bool:
	_reporter.say("writing the fixes", -1.0, true)
	for remedy: Dictionary in _reporter.job.remedies:
		if "autoload" in remedy:
			_proposals.append(Proposal.new("", remedy.autoload, Proposal.AUTOLOAD))
		elif "bridge" in remedy:
			_proposals.append(Proposal.new("", Fixes.BRIDGE, Proposal.SETTING))
			_proposals[-1].values = {Fixes.BRIDGE: remedy.bridge}
			if not Fixes.write_bridge(remedy):
				_errors.append("%s can't be written." % remedy.bridge)
		elif remedy and not _project.visit(remedy.scene, _prepare.bind(remedy)):
			_errors.append("%s does not load." % remedy.scene)
	var changes := Changes.new()
	for path in _texts:
		var bytes := FileAccess.get_file_as_bytes(path)
		var is_binary := path.get_extension() == "scn"
		var text := _texts[path]
		var made := BinaryScene.from_text(text, path) if is_binary else Lines.encode(text, bytes)
		changes.files[path] = [bytes, made]
		if made.is_empty():
			_errors.append("%s can't be saved again as a binary scene." % path)
	if _errors.is_empty():
		_errors = changes.apply()
	if _errors.is_empty():
		_errors = Plan.new(_proposals).apply()
	for error in _errors:
		_reporter.find("not_fixed", error)
	return _errors.is_empty()


func _prepare(root: Node, remedy: Dictionary) -> void:
	var objection := Fixes.objection_to(remedy, root)
	if objection:
		_errors.append(objection + ".")
		return
	var node := root.get_node(remedy.node)
	if "role" in remedy:
		_proposals.append(Proposal.new(remedy.scene, remedy.node, remedy.role))
		var proposed := Proposals.for_role(node, Proposal.PRESETS[remedy.role])
		_proposals[-1].values = proposed.merged(remedy.values, true)
		return
	for resource in Fixes.resources_for(remedy):
		_make_local(resource)
	if "local" in remedy:
		return
	var component := Nodes.component_of(node)
	var before := component.duplicate(0)
	var given: Dictionary = _given.get_or_add([remedy.scene, remedy.node], {})
	for property: String in given:
		component.set(property, given[property])
	given.merge(Fixes.values_for(remedy, node), true)
	for property: String in given:
		component.set(property, given[property])
	var text := SceneText.new(_text_of(remedy.scene))
	text.set_values(root, component, SceneText.differences(component, before))
	_texts[remedy.scene] = text.result()
	before.free()


func _make_local(resource: Resource) -> void:
	var file := resource.resource_path.get_slice("::", 0)
	var id := resource.resource_path.get_slice("::", 1) if "::" in resource.resource_path else ""
	var text := Sections.new(_text_of(file) if file.get_extension() in ["tscn", "tres"] else "")
	for section in text.all:
		var is_inner := section.header.begins_with("[sub_resource ")
		if (
			is_inner and SceneText.attribute(section, "id") == id
			or not id and section.header == "[resource]"
		):
			text.put(section, Fixes.LOCAL, Fixes.LOCAL + " = true")
			_texts[file] = text.result()
			return
	_errors.append("%s is no text file. Use this fix in the editor." % file)


func _text_of(path: String) -> String:
	if path in _texts:
		return _texts[path]
	return BinaryScene.to_text(path) if path.ends_with(".scn") else _project.text(path)

@tool
extends RefCounted
## Works out what proposals change in each file, a little at a time. It writes nothing.

const Project := preload("../project.gd")
const Proposal := preload("../evidence/proposal.gd")
const BinaryScene := preload("binary_scene.gd")
const Changes := preload("changes.gd")
const Lines := preload("lines.gd")
const Marks := preload("marks.gd")
const Origins := preload("origins.gd")
const Placements := preload("placements.gd")
const SceneText := preload("scene_text.gd")
const SettingsText := preload("settings_text.gd")

const AUTOLOADS := "wsrf/save/autoloads"

## Complete once `step` has returned false.
var changes := Changes.new()
## Why it can't be carried out, which is then so for all of it.
var errors: PackedStringArray = []
## The file that the last step was about.
var current := ""

var _project := Project.new(false)
var _marks := Marks.new()
var _placements := Placements.new(_project)
var _proposals: Array[Proposal]
## The scenes that may have marked an instance of a proposed one. They are read first.
var _marked: PackedStringArray
var _by_file: Dictionary[String, Array] = {}
var _files: PackedStringArray = []
var _done := 0


func _init(proposals: Array[Proposal]) -> void:
	_proposals = proposals
	for proposal in proposals:
		if proposal.role == "player" and proposal.node == ".":
			_marks.player_scene = proposal.scene
	_marked = _placements.scenes_to_read(proposals)


## Does the work for one file. False once nothing is left.
func step() -> bool:
	var at := _done - _marked.size()
	if at < 0:
		current = _marked[_done]
		_project.visit(current, _placements.read)
	elif at == 0:
		_sort_by_file()
	elif at <= _files.size():
		current = _files[at - 1]
		_change(current, _by_file[current])
	_done += 1
	return at < _files.size()


## From 0 to 1.
func progress() -> float:
	return _done / (_marked.size() + 1.0 + (_files.size() if _files else _proposals.size()))


## What was done in another way than proposed.
func notes() -> PackedStringArray:
	return _placements.notes


## Does the steps that are left, and writes all files or none. Returns the errors.
func apply() -> PackedStringArray:
	while step():
		pass
	return errors if errors else changes.apply()


func _sort_by_file() -> void:
	# Several scenes may share the script that an edit changes.
	var edits: Dictionary[Array, Proposal] = {}
	for proposed in _proposals:
		for edit in proposed.edits:
			if edit.sure:
				edits[[edit.scene, edit.line]] = edit
	for proposed: Proposal in _proposals + edits.values():
		for proposal in _placements.spread(proposed):
			var is_setting := proposal.role in [Proposal.SETTING, Proposal.AUTOLOAD]
			var file := SettingsText.FILE if is_setting else proposal.scene
			_by_file.get_or_add(file, []).append(proposal)
	_files = Origins.in_order(_by_file.keys())


func _change(path: String, proposals: Array) -> void:
	if not FileAccess.file_exists(path):
		errors.append("%s is gone." % path)
		return
	if FileAccess.file_exists(path + ".import"):
		errors.append(
			"%s is imported, so it can't be changed. Make a scene that inherits it." % path
		)
		return
	var bytes := FileAccess.get_file_as_bytes(path)
	var is_binary := path.get_extension() == "scn"
	var before := BinaryScene.to_text(path) if is_binary else bytes.get_string_from_utf8()
	if before.is_empty() or not (is_binary or Lines.encode(before, bytes) == bytes):
		errors.append("%s %s." % [path, "does not load whole" if is_binary else "is no UTF-8 text"])
		return
	var after := _edited(path, before, proposals)
	if after != before:
		var made := BinaryScene.from_text(after, path) if is_binary else Lines.encode(after, bytes)
		if made.is_empty():
			errors.append("%s can't be saved again as a binary scene." % path)
		changes.files[path] = [bytes, made]


func _edited(path: String, text: String, proposals: Array) -> String:
	var marks := []
	for proposal: Proposal in proposals:
		match proposal.role:
			Proposal.DEATH_LINE, Proposal.EDIT:
				text = _with_lines(text, proposal)
			Proposal.AUTOLOAD:
				var listed: Variant = SettingsText.value_in(text, AUTOLOADS)
				var names := PackedStringArray(listed if listed else [])
				if proposal.node not in names:
					names.append(proposal.node)
					text = _with_setting(text, AUTOLOADS, names)
			Proposal.SETTING:
				for setting: String in proposal.values:
					text = _with_setting(text, setting, proposal.values[setting])
			_:
				marks.append(proposal)
	return _with_marks(path, text, marks) if marks else text


func _with_marks(path: String, text: String, proposals: Array) -> String:
	var scene := SceneText.new(text)
	if not (scene.has_root() and _project.visit(path, _marks.write.bind(proposals, scene))):
		errors.append("%s does not load. Open it to see why." % path)
	errors.append_array(_marks.errors)
	_marks.errors.clear()
	return scene.result()


func _with_setting(text: String, setting: String, value: Variant) -> String:
	var before: Variant = SettingsText.value_in(text, setting)
	if var_to_str(before) == var_to_str(value):
		return text
	changes.settings.get_or_add(setting, [before, null])[1] = value
	return SettingsText.with(text, setting, value)


func _with_lines(text: String, proposal: Proposal) -> String:
	var old := Lines.of(proposal.old_text)
	var made := Lines.of(proposal.new_text)
	for at in old.size():
		var number := proposal.line + at
		var changed := (
			text if old[at] == made[at] else Lines.replace(text, number, old[at], made[at])
		)
		if changed.is_empty():
			var words := "%s, line %d, is no longer `%s`. Run Set Up Game again."
			errors.append(words % [proposal.scene, number, old[at].strip_edges()])
		text = changed if changed else text
	return text

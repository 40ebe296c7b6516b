@tool
extends RefCounted
## One run of Health Check. It edits nothing, and needs no editor.

const Project := preload("../project.gd")
const Rules := preload("../rules.gd")
const BridgeChecks := preload("bridge_checks.gd")
const Checks := preload("checks.gd")
const Facts := preload("facts.gd")
const Finding := preload("finding.gd")
const FAMILIES: Array[GDScript] = [
	preload("identity_checks.gd"),
	preload("site_checks.gd"),
	preload("actor_checks.gd"),
	preload("death_checks.gd"),
	preload("door_checks.gd"),
	preload("player_checks.gd"),
]

var _project: Project
var _facts: Facts
var _findings: Dictionary[String, Finding] = {}
## The origins that have so far been seen only through an instance.
var _second_hand: Dictionary[String, bool] = {}


func _init(with_open_scenes := Engine.is_editor_hint()) -> void:
	_project = Project.new(with_open_scenes)
	_facts = Facts.new(_project)


## The errors in the project's files, for an export's messages.
static func list_errors() -> PackedStringArray:
	var errors: PackedStringArray = []
	for finding in new(false).of_project():
		if finding.severity == Finding.ERROR:
			errors.append(str(finding))
	return errors


func of_project() -> Array[Finding]:
	return of_files(_project.scenes())


func of_files(scenes: PackedStringArray) -> Array[Finding]:
	_check_settings()
	for scene in scenes:
		if not _project.visit(scene, _check_branch.bind(scene in _project.open_roots)):
			var message := "The scene does not load, so it was not checked. Open it to see why."
			var finding := Finding.new("broken_scene", Finding.ERROR, null, message)
			finding.scene_path = scene
			_findings[scene] = finding
	return _sorted()


func of_node(node: Node) -> Array[Finding]:
	if node.owner == null:
		_check_settings()
	var is_part := node.owner and (node is RestSite or node is StateComponent or node is WSRFDoor)
	_check_branch(node.get_parent() if is_part else node, true)
	return _sorted()


func _check_branch(branch: Node, is_lasting: bool) -> void:
	for family in FAMILIES:
		var checks: Checks = family.new(_facts, branch)
		checks.run()
		for finding in checks.findings:
			_keep(finding)
			if not is_lasting:
				finding.detach()


## A fault is told once, and in its own scene if that is looked at.
func _keep(finding: Finding) -> void:
	var origin := finding.origin
	if not finding.is_in_instance():
		if origin not in _findings or _second_hand.erase(origin):
			_findings[origin] = finding
	elif origin not in _findings:
		finding.message += " It is inside %s." % finding.node.owner.scene_file_path
		_findings[origin] = finding
		_second_hand[origin] = true


func _check_settings() -> void:
	var cycle := Rules.find_redirect_cycle()
	if cycle:
		_keep(Finding.new("redirect_cycle", Finding.ERROR, null, cycle))
	var mode: int = ProjectSettings.get_setting("wsrf/save/mode")
	if mode in [WSRF.SAVE_PROJECT, WSRF.SAVE_BOTH] and not _has_saving_bridge():
		var message := "wsrf/save/mode asks for a project save, but no bridge has _save_project. "
		message += "Name such a script in wsrf/bridge/script, or save with the mode Quick."
		_keep(Finding.new("no_bridge", Finding.ERROR, null, message))
	for finding in BridgeChecks.of(_project):
		_keep(finding)


func _has_saving_bridge() -> bool:
	var is_named: bool = ProjectSettings.get_setting("wsrf/bridge/script") != ""
	var is_assigned := _project.any_script_matches('\\.bridge\\s*=|Set\\("bridge"')
	return (is_named or is_assigned) and _project.any_script_matches("_save_project\\s*\\(")


## Errors first.
func _sorted() -> Array[Finding]:
	var sorted: Array[Finding] = []
	for severity in [Finding.ERROR, Finding.WARNING] as Array[String]:
		for finding: Finding in _findings.values():
			if finding.severity == severity:
				sorted.append(finding)
	return sorted

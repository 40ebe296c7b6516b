@tool
extends RefCounted
## Moves a proposal from a scene to its instances, where some of those have been marked by hand.
## A component in the scene itself would give them two.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const Proposal := preload("../evidence/proposal.gd")
const Origins := preload("origins.gd")

## What the user should know about the proposals that were moved.
var notes: PackedStringArray = []

var _project: Project
## For a file and a node's path in it, a scene that has marked that node.
var _marked_in: Dictionary[Array, String] = {}


func _init(project: Project) -> void:
	_project = project


func scenes_to_read(proposals: Array[Proposal]) -> PackedStringArray:
	var proposed := {}
	for proposal in proposals:
		proposed[proposal.scene] = true
	var scenes: PackedStringArray = []
	for scene in _project.files(["tscn", "scn"]):
		if scene.ends_with(".scn") or 'type="StateComponent"' in _project.text(scene):
			var used := Array(Origins.within(scene)).slice(0, -1)
			if used.any(func(path: String) -> bool: return path in proposed):
				scenes.append(scene)
	return scenes


## To be called for each of `scenes_to_read`, before `spread`.
func read(root: Node) -> void:
	for component in root.find_children("*", "StateComponent", true, false):
		if component.owner != root or _is_inherited(root, component):
			continue
		for origin in Origins.of(component.get_parent()):
			if origin[0] != root.scene_file_path:
				_marked_in[origin] = root.scene_file_path


## The proposal itself, or one like it for each place where its scene is used.
func spread(proposal: Proposal) -> Array[Proposal]:
	var origin := [proposal.scene, proposal.node]
	if origin not in _marked_in or proposal.role == Proposal.LEVEL:
		return [proposal]
	var words := "%s marks its own instance of %s, so the other placed ones are marked singly. "
	words += "Those that a script spawns are not."
	notes.append(words % [_marked_in[origin], proposal.scene])
	var placed: Array[Proposal] = []
	for scene in _project.files(["tscn", "scn"]):
		if proposal.scene in Project.dependencies(scene):
			_project.visit(scene, _collect.bind(proposal, placed))
	return placed


## Only the file that adds a node says of which class it is.
static func _is_inherited(root: Node, component: Node) -> bool:
	var state: SceneState = load(root.scene_file_path).get_state()
	if state.get_node_instance(0) == null:
		return false
	var path := "./%s" % root.get_path_to(component)
	for at in state.get_node_count():
		if str(state.get_node_path(at)) == path:
			return state.get_node_type(at).is_empty()
	return true


func _collect(root: Node, proposal: Proposal, placed: Array[Proposal]) -> void:
	for node in Nodes.find_all(root, "Node"):
		if [proposal.scene, proposal.node] in Origins.of(node):
			var copy := Proposal.new(root.scene_file_path, root.get_path_to(node), proposal.role)
			copy.values = proposal.values
			placed.append_array(spread(copy))

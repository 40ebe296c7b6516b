extends RefCounted
## Finds the game's levels, and the main scene that holds each, if one does.

const Nodes := preload("../../nodes.gd")
const Project := preload("../../project.gd")
const Facts := preload("../../health/facts.gd")
const SpawnPoints := preload("../../spawn_points.gd")
const Reporter := preload("reporter.gd")
const Stage := preload("stage.gd")

var _reporter: Reporter
var _project := Project.new(false)
var _facts := Facts.new(_project)
## The scenes that have a `WSRFWorld` of their own.
var _worlds: PackedStringArray = []
## The other scenes that could be played.
var _others: PackedStringArray = []
## For each scene that is instanced or streamed, a scene that does so.
var _holders: Dictionary[String, String] = {}


func _init(reporter: Reporter) -> void:
	_reporter = reporter


## Returns a `level` and its `host` for each.
func run() -> Array[Dictionary]:
	for scene in _project.scenes():
		_reporter.say("reading " + scene, -1.0, true)
		_project.visit(scene, _learn)
	var hosts: Dictionary[String, String] = {}
	for scene in _worlds:
		hosts[scene] = _host_of(scene)
	var scenes: PackedStringArray = _reporter.job.scenes
	if scenes.is_empty():
		var is_level := func(scene: String) -> bool:
			return scene not in _holders and scene not in hosts.values()
		scenes = _worlds + PackedStringArray(Array(_others).filter(is_level))
	if scenes.is_empty():
		var message := "No scene has a player, a rest site or a WSRFWorld. Run Set Up Game first."
		_reporter.find("not_played", message)
	var levels: Array[Dictionary] = []
	for scene in scenes:
		levels.append({level = scene, host = hosts.get(scene, "")})
	return levels


func _learn(root: Node) -> void:
	var scene := root.scene_file_path
	var nodes := Nodes.find_all(root, "Node")
	for node in nodes.slice(1) as Array[Node]:
		if node.scene_file_path:
			_holders[node.scene_file_path] = scene
		elif node is WSRFStreamCell:
			_holders[SpawnPoints.locate(node.scene_path)] = scene
		elif node is InstancePlaceholder:
			_holders[node.get_instance_path()] = scene
	var player := Nodes.player_in(root)
	if Nodes.world_of(root):
		_worlds.append(scene)
	elif player == root or Nodes.site_of(root):
		return
	elif player or Nodes.find_all(root, "RestSite"):
		_others.append(scene)


## The scene that seems to hold the level, or "". The game has the last word when it runs.
func _host_of(level: String) -> String:
	var hosts := [_holders[level]].filter(_is_used) if level in _holders else []
	var swapper := _facts.swapper_of(level)
	for scene in _project.files(["tscn", "scn"]) if swapper else PackedStringArray():
		if swapper in Project.dependencies(scene):
			hosts.append(_holders.get(scene, scene))
	for other in _worlds:
		if other in _holders and _is_used(_holders[other]):
			hosts.append(_holders[other])
	hosts.append(Stage.first_scene())
	for host: String in hosts:
		if host and host not in _worlds:
			return host
	return ""


## A scene in which a designer has once tried a level is no main scene. It has no player, either.
func _is_used(scene: String) -> bool:
	if scene in _others or scene in [Stage.first_scene(), Stage.main_scene()]:
		return true
	var uid := ResourceUID.path_to_uid(scene)
	var names := func(file: String) -> bool:
		return file != scene and (scene in _project.text(file) or uid in _project.text(file))
	return Array(_project.files(["gd", "cs", "tscn", "tres"])).any(names)

@tool
extends RefCounted
## What is known of the game's files: their parts, who uses them, and what each scene is.

const Part := preload("part.gd")
const Project := preload("../project.gd")
const Scenes := preload("scenes.gd")
const Thing := preload("thing.gd")
const Uses := preload("uses.gd")
const Verdict := preload("verdict.gd")
const Words := preload("words.gd")

## A node with one of these roles is no part of the node above it.
const OWN_LIVES: PackedStringArray = ["player", "enemy", "boss", "unique_pickup", "site"]
const GROUND := ["TileMap", "TileMapLayer", "GridMap", "WorldEnvironment", "DirectionalLight3D"]

var project: Project
var scenes: Scenes
var uses := Uses.new()

var _verdicts: Dictionary[String, Verdict] = {}
var _places: Dictionary[Part, bool] = {}
var _solids: Dictionary[Part, bool] = {}
var _scripts_used := 0


func _init(of: Project) -> void:
	project = of
	scenes = Scenes.new(project)


## The files to `read` before anything is asked.
func files() -> PackedStringArray:
	return project.files(["gd", "cs", "tres", "tscn", "scn"])


func read(file: String) -> void:
	match file.get_extension():
		"cs":
			scenes.unread[file] = "It is a C# script, and only GDScript is read."
		"gd":
			scenes.sources.at(file)
		"tres":
			if "scn" in project.text(file) or "uid://" in project.text(file):
				uses.add_file(file, scenes.resources_of(file))
		_:
			if scenes.root_of(file):
				uses.add_file(file, scenes.resources_of(file))
				uses.add_parts(file, scenes.root_of(file))
	# A scene brings its built-in scripts, and a script those that it extends.
	while _scripts_used < scenes.sources.all.size():
		uses.add_script(scenes.sources.all[_scripts_used])
		_scripts_used += 1


## The verdict on a scene's root. Null for a place, and for a scene that can't be read.
func verdict_on(scene: String) -> Verdict:
	if scene not in _verdicts:
		var root := scenes.root_of(scene)
		_verdicts[scene] = null
		if (
			root
			and not is_place(root)
			and (scene != uses.main_scene or root.is_a("CollisionObject"))
		):
			_verdicts[scene] = Verdict.new(thing_of(root, scene))
	return _verdicts[scene]


func role_of(scene: String) -> String:
	return verdict_on(scene).role if verdict_on(scene) else ""


## `scene` is the one of which the part is the root, if any.
func thing_of(part: Part, scene := "") -> Thing:
	var thing := Thing.new(part, scenes.sources, _stands_alone)
	thing.scene = scene
	thing.is_placed = scene.is_empty() or uses.is_placed(scene)
	for namer: String in uses.namers_of(scene):
		thing.spawner = namer
	var base := part.instance_of
	while scenes.root_of(base):
		thing.bases.append(base.get_file().get_basename())
		base = scenes.root_of(base).instance_of
	return thing


## Null if it has none, or none that can be read.
func script_of_autoload(name: String) -> Scenes.Source:
	var file := uses.autoloads[name]
	var root := scenes.root_of(file)
	return root.source if root else scenes.sources.at(file)


## Whether the part is ground to play on, or holds things with lives of their own.
func is_place(part: Part) -> bool:
	if part not in _places:
		_places[part] = not part.is_a("CollisionObject") and _holds_a_place(part)
	return _places[part]


func _holds_a_place(part: Part) -> bool:
	var children: Array[Part] = part.children.values()
	var kind := Words.main_kind(part.name)
	var is_single := kind == "boss" or not part.name.ends_with("s")
	# A wall that breaks may be made of tiles, and a chest or a boss may hold its reward.
	if kind not in ["", "level", Words.PIECE, Words.STATELESS]:
		if (
			(part.source or (is_single and not part.is_a.callv(GROUND)))
			and not children.any(_holds_a_fighter)
		):
			return false
	if part.is_a.callv(GROUND) or (kind == "level" and children.any(_is_solid)):
		return true
	var is_prop := part.source != null and kind != "level"
	for child in children:
		var is_reward := is_prop and role_of(child.instance_of) == "unique_pickup"
		var is_character := child.source != null and child.is_a("CharacterBody")
		if child.type == "WSRFWorld" or is_place(child):
			return true
		if not is_reward and (is_character or _stands_alone(child)):
			return true
	return false


func _holds_a_fighter(part: Part) -> bool:
	if part.instance_of:
		return role_of(part.instance_of) in ["player", "enemy", "boss"]
	return part.children.values().any(_holds_a_fighter)


func _is_solid(part: Part) -> bool:
	if part not in _solids:
		_solids[part] = (
			part.is_a("StaticBody", "CSGShape3D") or part.children.values().any(_is_solid)
		)
	return _solids[part]


func _stands_alone(part: Part) -> bool:
	var role := role_of(part.instance_of)
	return role in OWN_LIVES if role else part.is_marked()

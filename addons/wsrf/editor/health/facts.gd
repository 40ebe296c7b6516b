@tool
extends RefCounted
## Answers what one scene can't answer alone. The project's scenes are read at the first question.

const Nodes := preload("../nodes.gd")
const Rules := preload("../rules.gd")
const Project := preload("../project.gd")
const SpawnPoints := preload("../spawn_points.gd")

var project: Project
var spawn_points: SpawnPoints

var _is_read := false
var _has_player := false
## This maps a scene to a level that has marked its own instance of it as the player.
var _player_scenes: Dictionary[String, String] = {}
## This is the set of all the policies that the project's actors have.
var _policies: Dictionary[Array, bool] = {}
## This maps a world ID to the places of the worlds that have it.
var _worlds: Dictionary[String, Array] = {}
var _answers: Dictionary[Array, bool] = {}


func _init(files: Project) -> void:
	project = files
	spawn_points = SpawnPoints.new(files)


func has_player() -> bool:
	var group: String = ProjectSettings.get_setting("wsrf/player/group")
	var by_code := '(?i)set_player\\(|_get_player\\(|add_to_group\\(&?"\\Q%s\\E"' % group
	if ProjectSettings.get_setting("wsrf/player/scene") or project.any_script_matches(by_code):
		return true
	_read()
	return _has_player


## Returns the level that has marked its instance of `scene` as the player, or "".
func level_with_player(scene: String) -> String:
	_read()
	return _player_scenes.get(scene, "")


## Whether a reset of the region, for that reason, reaches an actor of this scene or any other.
func responds(root: Node, region: String, reason: String) -> bool:
	var question := [root.get_instance_id(), region, reason]
	if question not in _answers:
		var is_reached := func(component: StateComponent) -> bool:
			return Rules.is_reset(Rules.policy_of(component), region, reason)
		_answers[question] = Nodes.find_all(root, "StateComponent").any(is_reached)
	if _answers[question]:
		return true
	_read()
	return _policies.keys().any(Rules.is_reset.bind(region, reason))


## Returns the places of the other worlds with this one's ID.
func twins_of(world: WSRFWorld) -> Array:
	_read()
	var own := _place(world)
	return _worlds.get(world.world_id, []).filter(func(place: String) -> bool: return place != own)


## Whether another scene holds this one.
func is_instanced(scene: String) -> bool:
	var holds := func(other: String) -> bool: return scene in Project.dependencies(other)
	return Array(project.scenes()).any(holds)


## Returns the script that seems to add this scene under a node of its own, or "".
func swapper_of(scene: String) -> String:
	var uid := ResourceUID.path_to_uid(scene)
	var literals := RegEx.create_from_string('"((?:res|uid)://[^"%{]*)([^"]*)"')
	for script in project.files(["gd", "cs"]):
		if not _swaps(script):
			continue
		for literal in literals.search_all(project.text(script)):
			var start := literal.get_string(1)
			var is_partial := literal.get_string(2) != "" or start.get_extension() == ""
			if (
				start in [scene, uid]
				or (is_partial and start != "res://" and scene.begins_with(start))
			):
				return script
	for other in project.files(["tscn"]):
		if other != scene and _names_without_instancing(project.text(other), scene, uid):
			for script in Project.dependencies(other):
				if _swaps(script):
					return script
	return ""


func _swaps(script: String) -> bool:
	var source := project.text(script).to_lower().replace("_", "")
	return (
		script.get_extension() in ["gd", "cs"]
		and "instantiate" in source
		and "addchild" in source
		and "changescene" not in source
		and "currentscene =" not in source
	)


## Whether a scene's text holds another scene as a property's value, as a list of levels does.
static func _names_without_instancing(text: String, scene: String, uid: String) -> bool:
	if scene not in text and uid not in text:
		return false
	var names := ['"%s"' % scene, '"%s"' % uid]
	var link := RegEx.create_from_string('path="\\Q%s\\E" id=("[^"]+")' % scene).search(text)
	if link:
		names.append("ExtResource(%s)" % link.get_string(1))
	for line in text.split("\n"):
		if not line.begins_with("[") and not line.begins_with("scene_path"):
			if names.any(func(name: String) -> bool: return name in line):
				return true
	return false


func _read() -> void:
	if not _is_read:
		_is_read = true
		for scene in project.scenes():
			project.visit(scene, _learn)


func _learn(root: Node) -> void:
	var player := Nodes.player_in(root)
	if player:
		_has_player = true
		if player != root and player.scene_file_path:
			_player_scenes[player.scene_file_path] = root.scene_file_path
	for component: StateComponent in Nodes.find_all(root, "StateComponent"):
		_policies[Rules.policy_of(component)] = true
	for world: WSRFWorld in Nodes.find_all(root, "WSRFWorld"):
		if world.owner == root and world.world_id:
			_worlds.get_or_add(world.world_id, []).append(_place(world))


static func _place(world: WSRFWorld) -> String:
	return "%s, %s" % [world.owner.scene_file_path, world.owner.get_path_to(world)]

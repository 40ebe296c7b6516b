@tool
extends RefCounted
## What one scene can't answer alone. The project's scenes are read only once something asks.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")

var project: Project

var _is_read := false
var _has_player := false
## Scenes of which a level has marked its own instance as the player.
var _player_scenes: Dictionary[String, String] = {}
var _responders: Dictionary[Array, bool] = {}
## The places of the worlds with each ID.
var _worlds: Dictionary[String, Array] = {}
var _responders_by_root: Dictionary[int, Dictionary] = {}


func _init(files: Project) -> void:
	project = files


func has_player() -> bool:
	var group: String = ProjectSettings.get_setting("wsrf/player/group")
	var by_code := '(?i)set_player\\(|_get_player\\(|add_to_group\\(&?"\\Q%s\\E"' % group
	if ProjectSettings.get_setting("wsrf/player/scene") or project.any_script_matches(by_code):
		return true
	_read()
	return _has_player


## The level that has marked its instance of `scene` as the player. Empty if none has.
func level_with_player(scene: String) -> String:
	_read()
	return _player_scenes.get(scene, "")


## Whether a reset of the region, for that reason, reaches an actor of this scene or any other.
func responds(root: Node, region: String, reason: String) -> bool:
	var id := root.get_instance_id()
	if id not in _responders_by_root:
		_responders_by_root[id] = _responders_in(root)
	if _reaches(_responders_by_root[id], region, reason):
		return true
	_read()
	return _reaches(_responders, region, reason)


## The places of the other worlds with this one's ID.
func twins_of(world: WSRFWorld) -> Array:
	_read()
	var own := _place(world)
	return _worlds.get(world.world_id, []).filter(func(place: String) -> bool: return place != own)


## The script that adds this scene under a node of its own. Empty if none seems to.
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
	_responders.merge(_responders_in(root))
	for world: WSRFWorld in Nodes.find_all(root, "WSRFWorld"):
		if world.owner == root and world.world_id:
			_worlds.get_or_add(world.world_id, []).append(_place(world))


static func _place(world: WSRFWorld) -> String:
	return "%s, %s" % [world.owner.scene_file_path, world.owner.get_path_to(world)]


## Each pair of regions and reasons for which some actor is reset.
static func _responders_in(root: Node) -> Dictionary[Array, bool]:
	var pairs: Dictionary[Array, bool] = {}
	for component: StateComponent in Nodes.find_all(root, "StateComponent"):
		var is_kept := component.persistence == StateComponent.PERSISTENCE_PERSISTENT
		if not is_kept and not component.is_player:
			var own := component.regions
			var regions := own if own else WSRFEditorRules.regions_around(component)
			pairs[[regions, component.reset_reasons]] = true
	return pairs


static func _reaches(pairs: Dictionary, region: String, reason: String) -> bool:
	var is_inside := func(own: String) -> bool: return WSRFEditorRules.covers(region, own)
	var answers := func(own: String) -> bool: return WSRFEditorRules.covers(own, reason)
	for pair: Array in pairs:
		var regions := Array(pair[0]) if pair[0] else [""]
		if regions.any(is_inside) and Array(pair[1]).any(answers):
			return true
	return false

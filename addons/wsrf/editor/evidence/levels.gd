@tool
extends RefCounted
## Tells levels from their rooms, from menus, and from a main scene that holds them.

## What a scene has, as flags.
enum { GROUND = 1, PLAYER = 2, ACTORS = 4, BUTTONS = 8, SKY = 16 }

const Cast := preload("cast.gd")
const Game := preload("game.gd")
const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Source := preload("source.gd")
const Words := preload("words.gd")

const TRIAL := "(?i)(?<![a-z])(tests?|debug|sandbox|template|examples?|old|unused)(?![a-z])"
const MENU := "(?i)menu|title|splash|credits|game_?over|cutscene|background|loading|select|screen"
const SWAPS := "(?s)^(?=.*add_child)(?=.*instantiate\\()(?=.*(?i:level|room|map|world|stage|scene))"

var _game: Game
var _cast: Cast
var _contents: Dictionary[Part, int] = {}
var _holders: Dictionary[String, bool] = {}
var _lack_a_player: Variant


func _init(game: Game, cast: Cast) -> void:
	_game = game
	_cast = cast


## Null for a scene that is no level, or is marked as one.
func proposal_for(scene: String) -> Proposal:
	if not is_level(scene) or _game.scenes.root_of(scene).child_of_type("WSRFWorld"):
		return null
	var base := _game.scenes.root_of(scene).instance_of
	if is_level(base):
		return null
	var uses := _game.uses
	var contents := _contents_of(scene)
	var is_reached := uses.is_used(scene) or uses.path_builder_of(scene) != ""
	var is_played := contents & (PLAYER | ACTORS) != 0
	var sure := is_played and (is_reached or not Patterns.matches(TRIAL, scene))
	sure = sure and (contents & PLAYER != 0 or _is_called_a_level(scene) or is_reached)
	sure = sure or (is_reached and _is_called_a_level(scene))
	var reason := "It has ground to play on."
	if is_played:
		reason = "It holds the player." if contents & PLAYER else "It holds actors."
	return Proposal.new(scene, ".", Proposal.LEVEL, sure, reason + " " + _how_it_is_held(scene))


func is_level(scene: String) -> bool:
	if not _could_be_one(scene) or is_holder(scene) or _game.uses.is_only_a_base(scene):
		return false
	var places := _game.uses.places_of(scene)
	if places.is_empty() or scene == _game.uses.main_scene or _game.uses.namers_of(scene):
		return true
	return places.any(func(place: Dictionary) -> bool: return is_holder(place.scene))


## Whether it is a main scene: one that has no ground of its own, and holds or adds a level.
func is_holder(scene: String) -> bool:
	if scene not in _holders:
		_holders[scene] = false
		_holders[scene] = _holds_levels(scene)
	return _holders[scene]


func has_player(scene: String) -> bool:
	return _contents_of(scene) & PLAYER != 0


func _holds_levels(scene: String) -> bool:
	var root := _game.scenes.root_of(scene)
	if root == null or _game.role_of(scene) or root.child_of_type("WSRFWorld"):
		return false
	var inner: Array[String] = []
	var sources: Array[Source] = []
	var own := _own_contents(root, inner, sources)
	if own & (GROUND | ACTORS) or _has_built_in_actors(scene) or inner.size() > 1:
		return false
	if inner:
		# A level may keep its ground in a scene of its own.
		return _contents_of(inner[0]) & (ACTORS | PLAYER) != 0 or _is_named(inner[0])
	var named := _game.uses.named_by(scene).duplicate()
	for source in sources:
		if source.says(SWAPS):
			named.append_array(_game.uses.named_by(source.path))
			if named.any(_could_be_one):
				return true
	return has_player(scene) and not _is_called_a_level(scene) and _has_levels_without_a_player()


## Such levels need a main scene, or an autoload, that brings the player.
func _has_levels_without_a_player() -> bool:
	if _lack_a_player == null:
		var lacks := func(scene: String) -> bool:
			return _could_be_one(scene) and not has_player(scene)
		_lack_a_player = Array(_game.project.files(["tscn"])).any(lacks)
	return _lack_a_player


## What the scene has outside the levels in it, which go into `inner`.
func _own_contents(part: Part, inner: Array[String], sources: Array[Source]) -> int:
	var contents := _own_flags(part)
	if part.source:
		sources.append(part.source)
	for child: Part in part.children.values():
		if _could_be_one(child.instance_of):
			inner.append(child.instance_of)
		elif child.instance_of or child.is_marked() or child.is_a("CharacterBody"):
			contents |= _flags(child)
		else:
			contents |= _own_contents(child, inner, sources)
	return contents


func _could_be_one(scene: String) -> bool:
	var root := _game.scenes.root_of(scene)
	if root == null or _game.role_of(scene) or _game.uses.is_autoload(scene):
		return false
	if root.child_of_type("WSRFWorld"):
		return true
	var is_menu := Patterns.matches(MENU, scene.get_file())
	return not (is_menu or root.is_a("CharacterBody", "RigidBody", "Area")) and _is_played(scene)


func _is_played(scene: String) -> bool:
	var root := _game.scenes.root_of(scene)
	var contents := _contents_of(scene)
	if contents & PLAYER:
		return contents & (GROUND | ACTORS | SKY) != 0 or _starts(scene)
	if root.is_a("Control", "CanvasLayer"):
		return false
	if contents & ACTORS:
		# A title screen may show some actors too.
		var has_ground := contents & (GROUND | SKY) != 0 and _game.is_place(root)
		var is_title := contents & BUTTONS != 0 and scene == _game.uses.main_scene
		return _is_called_a_level(scene) or (has_ground and not is_title)
	var is_opened := _is_named(scene) and _game.is_place(root) and not contents & BUTTONS
	return contents & GROUND != 0 and (is_opened or _is_called_a_level(scene))


func _starts(scene: String) -> bool:
	return scene == _game.uses.main_scene or _is_named(scene) or _is_called_a_level(scene)


func _is_named(scene: String) -> bool:
	return not _game.uses.namers_of(scene).is_empty()


func _is_called_a_level(scene: String) -> bool:
	var root := _game.scenes.root_of(scene)
	var kinds := Words.kinds_in(scene.get_file().get_basename() + " " + root.name)
	if "level" not in kinds and _game.is_place(root) and not root.is_a("TileMap", "TileMapLayer"):
		return "level" in Words.kinds_in(scene.get_base_dir())
	return "level" in kinds and kinds[-1] not in [Words.PIECE, Words.STATELESS]


func _how_it_is_held(scene: String) -> String:
	for place: Dictionary in _game.uses.places_of(scene):
		if is_holder(place.scene) and _game.uses.is_used(place.scene):
			return "It lies under %s." % place.scene.get_file()
	if scene == _game.uses.main_scene:
		return "It is the main scene."
	for file: String in _game.uses.namers_of(scene) + [_game.uses.path_builder_of(scene)]:
		var source := _game.scenes.sources.at(file)
		if source and source.says("change_scene_to"):
			return "%s makes it the current scene." % file.get_file()
		if source and source.says(SWAPS):
			return "%s adds it under a node that stays." % file.get_file()
		if file:
			return "%s leads to it." % file.get_file()
	return "No file names it."


func _contents_of(scene: String) -> int:
	var root := _game.scenes.root_of(scene)
	if root == null:
		return 0
	var has_own_player: bool = "player" in _cast.built_in.get(scene, [])
	return (
		_flags(root)
		| (PLAYER if has_own_player else 0)
		| (ACTORS if _has_built_in_actors(scene) else 0)
	)


func _has_built_in_actors(scene: String) -> bool:
	var roles: PackedStringArray = _cast.built_in.get(scene, PackedStringArray())
	return roles.size() > roles.count("player")


func _flags(part: Part) -> int:
	if part not in _contents:
		var role := _game.role_of(part.instance_of)
		var flags := 0 if role in ["", "runtime_actor"] else PLAYER if role == "player" else ACTORS
		if role.is_empty():
			flags = _own_flags(part) | (_contents_of(part.instance_of) if part.instance_of else 0)
			for child: Part in part.children.values():
				flags |= _flags(child)
		_contents[part] = flags
	return _contents[part]


static func _own_flags(part: Part) -> int:
	if part.is_marked_as_player():
		return PLAYER
	if part.is_a(
		"TileMap", "TileMapLayer", "GridMap", "StaticBody", "CSGShape3D", "NavigationRegion"
	):
		return GROUND
	if part.is_a("WorldEnvironment", "DirectionalLight3D"):
		return SKY
	if part.is_model():
		return GROUND
	return BUTTONS if part.is_a("BaseButton") else 0

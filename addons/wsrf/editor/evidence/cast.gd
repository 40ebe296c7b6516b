@tool
extends RefCounted
## Finds the nodes that need a role: the roots of scenes, and nodes built straight into a level.

const Game := preload("game.gd")
const Part := preload("part.gd")
const Proposal := preload("proposal.gd")
const Tally := preload("tally.gd")
const Verdict := preload("verdict.gd")
const Words := preload("words.gd")

## The verdict behind each proposal.
var found: Dictionary[Proposal, Verdict] = {}
## The roles of the nodes that are built into each scene, marked or not.
var built_in: Dictionary[String, PackedStringArray] = {}

var _game: Game


func _init(game: Game) -> void:
	_game = game


func add_scene(scene: String) -> void:
	var root := _game.scenes.root_of(scene)
	if root == null:
		return
	var verdict := _game.verdict_on(scene)
	if verdict and verdict.role:
		if _needs_its_own(scene, verdict):
			_add(scene, ".", verdict)
	elif not root.is_marked() or _game.is_place(root):
		built_in[scene] = PackedStringArray()
		var is_in_a_place := func(place: Dictionary) -> bool:
			return _game.verdict_on(place.scene) == null
		if verdict and not root.is_marked() and _game.uses.places_of(scene).any(is_in_a_place):
			_add_tally(scene, ".", root)
		_add_children(scene, root, ".", _connections_by_node(root))


## Only a player that the game uses is sure, and of several those that are called so.
func settle_players() -> void:
	var ranks: Dictionary[Proposal, int] = {}
	var best := 0
	for scene in _game.project.files(["tscn"]):
		if _game.role_of(scene) == "player":
			best = maxi(best, _rank(_game.verdict_on(scene)))
	for proposal in found:
		if proposal.role == "player":
			ranks[proposal] = _rank(found[proposal])
			best = maxi(best, ranks[proposal])
	for proposal in ranks:
		if ranks[proposal] < best:
			proposal.sure = false
			proposal.reason += " Another scene is more likely the player."


func _rank(player: Verdict) -> int:
	var scene := player.thing.scene
	var is_used := scene.is_empty() or _game.uses.is_used(scene)
	if player.thing.root.is_marked_as_player():
		return 3
	return 2 * int(is_used) + int("player" in player.hints or player.thing.has("Camera"))


func _needs_its_own(scene: String, verdict: Verdict) -> bool:
	var uses := _game.uses
	if verdict.thing.root.is_marked() or uses.is_only_a_base(scene):
		return false
	if uses.is_autoload(scene):
		return verdict.role == "player"
	var is_in_an_actor := func(place: Dictionary) -> bool: return _game.role_of(place.scene) != ""
	var places := uses.places_of(scene)
	if places and places.all(func(place: Dictionary) -> bool: return place.part.is_marked()):
		return false
	var is_a_piece := places and places.all(is_in_an_actor) and verdict.thing.spawner.is_empty()
	var is_alive := verdict.habits.is_character or verdict.habits.has_health
	var has_own_life := verdict.role in Game.OWN_LIVES and (is_alive or verdict.habits.vanishes)
	return (has_own_life and verdict.sure) or not is_a_piece


func _add_children(scene: String, parent: Part, path: String, connections: Dictionary) -> void:
	for part: Part in parent.children.values():
		if part.file != scene:
			continue
		var at := part.name if path == "." else path + "/" + part.name
		var verdict := _judge(scene, part, connections.get(at, []))
		if verdict and verdict.role:
			built_in[scene].append(verdict.role)
			if not part.is_marked():
				_add(scene, at, verdict)
		elif not part.is_marked() and not _game.role_of(part.instance_of):
			if (
				part.added_in == scene
				and part.instance_of.is_empty()
				and _game.verdict_on(scene) == null
			):
				_add_tally(scene, at, part)
			_add_children(scene, part, at, connections)


## Null for a node that only groups others, and for an instance that its own scene speaks for.
func _judge(scene: String, part: Part, connections: Array) -> Verdict:
	var base := _game.scenes.root_of(part.instance_of)
	if part.added_in != scene or (base and not _differs(part, base)):
		return null
	var is_active := part.source or part.is_unread or part.is_a("CharacterBody", "RigidBody")
	if not (is_active or (connections and part.is_a("Area"))) or _game.is_place(part):
		return null
	var thing := _game.thing_of(part)
	thing.hear(connections)
	var verdict := Verdict.new(thing)
	# In a scene that is itself a piece of something, a node with habits is a piece too.
	var is_in_a_level := _game.verdict_on(scene) == null
	return (
		verdict
		if is_in_a_level or part.is_a("PhysicsBody", "Area") and _is_whole(verdict)
		else null
	)


## Whether an instance needs a verdict of its own. An addon's scene is not the game's to change.
func _differs(part: Part, base: Part) -> bool:
	var role := _game.role_of(part.instance_of)
	if role.is_empty():
		return part.source != base.source
	var is_boss: bool = part.values.get("is_boss") == "true" or Words.main_kind(part.name) == "boss"
	return (role == "enemy" and is_boss) or part.instance_of.begins_with("res://addons/")


func _is_whole(verdict: Verdict) -> bool:
	return verdict.habits.is_seen or verdict.habits.is_character


func _add_tally(scene: String, node: String, part: Part) -> void:
	var counted := Tally.counted_by(part.source) if part.source else ""
	if counted and not _game.is_place(part):
		var verdict := Verdict.new(_game.thing_of(part))
		verdict.role = "permanent_shortcut"
		verdict.sure = not part.is_spatial() or not verdict.habits.is_seen
		verdict.reason = "It counts the %s, which must last as the pickups stay taken." % counted
		_add(scene, node, verdict)


func _add(scene: String, node: String, verdict: Verdict) -> void:
	found[Proposal.new(scene, node, verdict.role, verdict.sure, verdict.reason)] = verdict


## The scene's connections for each node that has one end of them, with `to` from that node.
func _connections_by_node(root: Part) -> Dictionary:
	var by_node := {}
	for connection in root.connections:
		var nodes: Array[String] = [connection.to]
		var above: String = connection.from
		while above:
			nodes.append(above)
			above = above.get_base_dir()
		for node in nodes:
			var to := "." if node == connection.to else ".."
			by_node.get_or_add(node, []).append(connection.merged({to = to}, true))
	return by_node

extends RefCounted
## Plays a level roughly: of each kind of thing it wounds one, finishes another, and touches both.

const Nodes := preload("../../nodes.gd")
const Patterns := preload("../../setup/patterns.gd")
const Proposals := preload("../../setup/proposals.gd")
const Controls := preload("controls.gd")
const Means := preload("means.gd")
const Reporter := preload("reporter.gd")
const Stage := preload("stage.gd")

## Blows come this far apart, and for this long, so that a moment of grace does not save anyone.
const BLOW_SECONDS := 0.25
const MOST_BLOWS := 12
const TOUCH_FRAMES := 4
const WHOLLY := 2

## For each kind, how much of it is left out, since that ends the level or the player:
## 1 for its touch and use, and `WHOLLY` for all.
var spared: Dictionary = {}
## For each kind, what it answered to: "blow" or "touch".
var answers: Dictionary = {}
## This is called around each touch of an actor that is remembered, with its ID, or "" before.
var on_touch := Callable()

var _stage: Stage
var _reporter: Reporter


func _init(stage: Stage, reporter: Reporter) -> void:
	_stage = stage
	_reporter = reporter


## What stays the same for all the instances that would behave alike.
static func kind_of(node: Node) -> String:
	var script: Script = node.get_script()
	var kind := [node.scene_file_path, script.resource_path if script else node.get_class()]
	var component := Nodes.component_of(node)
	if component:
		kind.append([component.persistence, component.memory, component.reset_reasons])
	if not node.scene_file_path:
		kind.append(node.name.rstrip("0123456789@"))
	for declared in Nodes.signals_of(node):
		for connection in node.get_signal_connection_list(declared.name):
			if connection.flags & Object.CONNECT_PERSIST:
				kind.append(connection.callable.get_method())
	return str(kind)


## The things that can be disturbed, by kind.
func targets() -> Dictionary[String, Array]:
	var found: Dictionary[String, Array] = {}
	_collect(_stage.level(), false, found)
	return found


## Disturbs those kinds, or all. `turn` decides which instance is wounded and which is finished.
## False if that ended the level or the player.
func disturb(turn: int, kinds: Array = []) -> bool:
	var level := _stage.level()
	var deaths := _stage.deaths
	var goes_on := _is_still.bind(level.get_instance_id(), deaths)
	var chosen: Array[Dictionary] = []
	var all := targets()
	for kind: String in kinds if kinds else all.keys():
		var nodes: Array = all.get(kind, []).slice(0, 2) if spared.get(kind, 0) < WHOLLY else []
		for at in nodes.size():
			chosen.append({node = nodes[at], kind = kind, is_finished = (at + turn) % 2 == 1})
	for target in chosen:
		if goes_on.call() and _is_there(target.node) and not spared.get(target.kind):
			await _touch_and_use(target)
	if goes_on.call():
		await _stage.go_home()
	var doomed := chosen.filter(func(target: Dictionary) -> bool: return target.is_finished)
	for _blow in MOST_BLOWS:
		doomed = doomed.filter(_strike) if goes_on.call() else []
		if doomed:
			await _stage.seconds(BLOW_SECONDS)
	for target in chosen:
		if goes_on.call() and _is_there(target.node):
			if target.is_finished:
				_end(target)
			else:
				_wound(target)
	await _stage.frames(TOUCH_FRAMES)
	return goes_on.call()


## Puts the player into an area for a moment.
func touch(area: Node) -> void:
	var player := WSRF.get_player()
	if player == null or (player is Node2D) != (area is Node2D):
		return
	var place: Variant = Means.middle_of(area)
	WSRF.place_player(place - (Means.middle_of(player) - player.get("global_position")))
	await _stage.frames(TOUCH_FRAMES)


func _is_still(level_id: int, deaths: int) -> bool:
	var level := _stage.level()
	return level != null and level.get_instance_id() == level_id and _stage.deaths == deaths


func _collect(node: Node, is_part: bool, found: Dictionary[String, Array]) -> void:
	for child in node.get_children():
		if child is Control or child == WSRF.get_player() or Nodes.is_player(child):
			continue
		if Nodes.site_of(child) and Nodes.site_of(child).get_parent() == child:
			continue
		var is_actor := Nodes.component_of(child) != null
		var is_target := is_actor or (not is_part and _is_thing(child))
		if is_target:
			found.get_or_add(kind_of(child), []).append(child)
		_collect(child, is_part or is_target, found)


## Whether a node that is no actor has means of its own, and is no mere holder of others.
func _is_thing(node: Node) -> bool:
	if not (node is Node2D or node is Node3D):
		return false
	if node is Area2D or node is Area3D:
		return node.get_script() != null or Array(Means.TOUCHES).any(node.has_connections)
	if node.get_script() == null or Nodes.find_all(node, "StateComponent"):
		return false
	var patterns := [Means.HURTS, Means.KILLS, Means.USES]
	var is_own := func(pattern: String) -> bool:
		return Means.methods(node, pattern).any(
			func(method: Dictionary) -> bool:
				return method.part == node or node is CollisionObject2D or node is CollisionObject3D
		)
	var is_near := func(area: Node) -> bool:
		return area.owner == node or area.get_parent() == node and not area.scene_file_path
	return patterns.any(is_own) or Means.areas(node).any(is_near)


## A corpse is not there.
func _is_there(node: Variant) -> bool:
	if not is_instance_valid(node) or not node.is_inside_tree() or node.is_queued_for_deletion():
		return false
	var component := Nodes.component_of(node)
	if component and component.is_registered():
		return WSRF.find_actor(component.get_scoped_id()) != null
	return true


func _touch_and_use(target: Dictionary) -> void:
	var node: Node = target.node
	var component := Nodes.component_of(node)
	var is_foe := component != null and component.memory == StateComponent.MEMORY_DESTROYED
	var areas := Means.areas(node)
	if is_foe or Means.methods(node, Means.HURTS) or areas.any(_leads_away):
		return
	if Patterns.matches(Means.LEAVES, Nodes.source_of(node)):
		return
	var uses := Means.methods(node, Means.USES)
	if areas.is_empty() and uses.is_empty():
		return
	_reporter.say("touching " + node.name)
	target.is_touched = true
	answers[target.kind] = "touch"
	var is_remembered := (
		component and component.persistence != StateComponent.PERSISTENCE_RESETTABLE
	)
	var id := component.get_scoped_id() if is_remembered and on_touch.is_valid() else ""
	if id:
		on_touch.call("")
	var before := _variables(node)
	for area: Variant in areas:
		if is_instance_valid(area) and area.is_inside_tree():
			await touch(area)
			await Controls.interact(_stage)
	if uses and _is_there(target.node) and (areas.is_empty() or _variables(node) == before):
		Means.invoke(uses[0], 1.0)
		await _stage.frames(TOUCH_FRAMES)
	if id:
		on_touch.call(id)


func _leads_away(area: Node) -> bool:
	var is_exit := func(child: Node) -> bool: return child is WSRFDoor or child is WSRFHazard
	return area.get_children().any(is_exit) or Means.area_leads_to(area, Means.LEAVES)


func _variables(node: Node) -> Array:
	var values: Array = [node.get("visible")]
	for variable in Nodes.variables_of(node):
		values.append(str(node.get(variable.name)))
	return values


## One heavy blow. False once no more are of use.
func _strike(target: Dictionary) -> bool:
	if not _is_there(target.node) or Means.is_spent(target.node):
		return false
	var health := Means.health_of(target.node)
	target.is_struck = _hit(target, health.values().max() if health else 1000.0)
	return target.is_struck


func _hit(target: Dictionary, amount: float) -> bool:
	for method in Means.methods(target.node, Means.HURTS):
		_reporter.say("calling %s on %s" % [method.name, target.node.name])
		if Means.invoke(method, amount):
			answers[target.kind] = "blow"
			return true
	return false


## Ends what its blows and the player's touch have not ended.
func _end(target: Dictionary) -> void:
	var node: Node = target.node
	if Means.is_spent(node) or target.get("is_touched"):
		return
	for method in Means.methods(node, Means.KILLS):
		_reporter.say("calling %s on %s" % [method.name, node.name])
		if Means.invoke(method, 1.0):
			answers[target.kind] = "blow"
			return
	var is_mortal := (
		node is CollisionObject2D or node is CollisionObject3D or Proposals.ends_itself(node)
	)
	if is_mortal and _can_end(Nodes.component_of(node)) and not _holds_player(node):
		node.queue_free()
	else:
		_move(node)


func _wound(target: Dictionary) -> void:
	if not (target.get("is_touched") or _hit(target, 1.0)):
		_move(target.node)


## Freeing a gate or a manager would be nothing that the game does.
static func _can_end(component: StateComponent) -> bool:
	return (
		component != null
		and (
			component.memory == StateComponent.MEMORY_DESTROYED
			or component.persistence == StateComponent.PERSISTENCE_ONE_SHOT
			or component.behavior_preset == StateComponent.PRESET_BREAKABLE_PROP
		)
	)


static func _holds_player(node: Node) -> bool:
	return WSRF.get_player() != null and node.is_ancestor_of(WSRF.get_player())


static func _move(node: Node) -> void:
	var holds_actors := Nodes.find_all(node, "StateComponent").size() > 1
	if Nodes.component_of(node) == null or holds_actors:
		return
	if node is Node2D:
		node.position.x += 4.0
	elif node is Node3D:
		node.position.x += 0.1

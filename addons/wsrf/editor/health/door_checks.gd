@tool
extends "checks.gd"
## Whether each door leads somewhere, and each spawn point can be arrived at.

const SpawnPoints := preload("../spawn_points.gd")
const Layout := preload("../layout/layout.gd")
const Surroundings := preload("../layout/surroundings.gd")


func run() -> void:
	var doors := Nodes.find_all(_branch, "WSRFDoor")
	var points := Nodes.find_all(_branch, "WSRFSpawnPoint")
	if doors.is_empty() and points.is_empty():
		return
	var surroundings := Surroundings.new(_root)
	for door: WSRFDoor in doors:
		_check_door(door, surroundings.player)
	for point: WSRFSpawnPoint in points:
		_check_point(point, surroundings)


func _check_door(door: WSRFDoor, player: Node) -> void:
	var problems := Rules.problems_of(door)
	if _may_be_linked_elsewhere(door):
		problems.erase("unlinked_door")
	for code: String in problems:
		_error(code, door, problems[code])
	if problems.is_empty():
		_check_link(door)
		_check_layers(door, player)


## The scene of a reusable door leaves the link to each level, or to its script.
func _may_be_linked_elsewhere(door: WSRFDoor) -> bool:
	var node: Node = door
	while node and node != _root.get_parent():
		if ".scene_path" in Nodes.source_of(node):
			return true
		node = node.get_parent()
	return _facts.is_instanced(_root.scene_file_path) and Nodes.world_of(_root) == null


func _check_link(door: WSRFDoor) -> void:
	var scene := SpawnPoints.locate(door.scene_path)
	var is_manager_name := door.scene_path != "" and "://" not in door.scene_path
	if is_manager_name:
		return
	if scene and _lacks_world(scene):
		var message := "%s has no WSRFWorld, which a level under a main scene needs."
		_warn("no_world", door, message % scene)
	var ids := _facts.spawn_points.ids_behind(door)
	if door.spawn_point.is_empty() or door.spawn_point in ids:
		return
	var place := scene if scene else "This scene"
	var message := '%s has no spawn point "%s". ' % [place, door.spawn_point]
	message += 'It has "%s".' % '", "'.join(ids) if ids else "Add a WSRFSpawnPoint with that ID."
	# A script may add the point, and a room may lead to a point of the level around it.
	var is_sure := scene != "" and not _facts.project.any_script_matches("(?i)spawn_?id")
	var finding: Finding = (_error if is_sure else _warn).call("missing_spawn_point", door, message)
	var likeliest := _likeliest(door.spawn_point, ids)
	if likeliest:
		finding.offer("Use " + likeliest, _write.bind(door, "spawn_point", likeliest))


## Whether this level seems to lie under a main scene, where that one can't.
func _lacks_world(scene: String) -> bool:
	if Nodes.world_of(_root) == null or not _facts.swapper_of(_root.scene_file_path):
		return false
	var worlds: Array[bool] = []
	_facts.project.visit(
		scene, func(root: Node) -> void: worlds.append(Nodes.world_of(root) != null)
	)
	return false in worlds


static func _likeliest(id: String, ids: PackedStringArray) -> String:
	var best := ""
	for other in ids:
		if other.similarity(id) > maxf(0.7, best.similarity(id)):
			best = other
	return best


func _check_layers(door: WSRFDoor, player: Node) -> void:
	var area := door.get_parent()
	var layers := 0
	for part in Nodes.find_all(player, "Node") if player else []:
		if part is CollisionObject2D or part is CollisionObject3D:
			layers |= part.collision_layer
	var mask: int = area.get("collision_mask")
	if layers and layers & mask == 0:
		var message := "The door's area does not see the player's collision layer."
		_error("blind_door", area, message).offer(
			"Add the Layer", _write.bind(area, "collision_mask", mask | layers)
		)


func _check_point(point: WSRFSpawnPoint, surroundings: Surroundings) -> void:
	var problems := Rules.problems_of(point)
	for code: String in problems:
		_error(code, point, problems[code])
	if problems:
		return
	var first := SpawnPoints.find(_root, point.spawn_id)
	if first != point:
		var message := 'The spawn ID "%s" is also that of %s, so a door may lead to either.'
		_error("duplicate_spawn_id", point, message % [point.spawn_id, _root.get_path_to(first)])
	var marker := point.get_parent()
	var parent: Node = null if marker.get("top_level") or marker == _root else marker.get_parent()
	var footing := surroundings.layout(marker).judge(parent, marker.get("transform"))
	if footing == Layout.Footing.IN_WALL:
		_warn("marker_in_wall", marker, "The spawn point is inside something solid.")
	elif footing == Layout.Footing.OVER_VOID:
		_warn("marker_over_void", marker, "The spawn point has no ground under it.")

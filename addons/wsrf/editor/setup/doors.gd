@tool
extends RefCounted
## The steps that make doors and spawn points. Each goes into the transaction that it is given.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const SpawnPoints := preload("../spawn_points.gd")
const Transaction := preload("../transaction.gd")
const Surroundings := preload("../layout/surroundings.gd")

## The size of a door back, which has nothing to be measured by.
const SIZE_3D := Vector3(1.5, 2.5, 1.5)
const SIZE_2D := Vector2(32, 64)


## Why the node can't be made a door. Empty if it can.
static func objection(node: Node) -> String:
	if node is not Node3D and node is not CanvasItem:
		return "it is neither a 2D nor a 3D node"
	for area: Node in [node, node.get_node_or_null("DoorArea")]:
		if area and area.find_children("*", "WSRFDoor", false, false):
			return "it is a door already"
	return ""


## Why no door can lead back to this one. Empty if one can.
static func back_objection(door: Node) -> String:
	if Nodes.root_of(door).scene_file_path.is_empty():
		return "its scene has no file yet"
	if door.scene_path and not SpawnPoints.locate(door.scene_path):
		return "the scene to which it leads is missing"
	if door.get_parent() is not Area2D and door.get_parent() is not Area3D:
		return "it is under no area"
	return "" if door.spawn_point else "it names no spawn point"


## Why the edited scene, which should be `scene`, can't get a door at the spawn point `id`.
static func level_objection(level: Node, scene: String, id: String) -> String:
	if level == null or level.scene_file_path != scene:
		return "%s does not open" % scene
	if not SpawnPoints.find(level, id) and id in SpawnPoints.new(Project.new()).ids_under(level):
		return 'the spawn point "%s" is in a streamed room. Use Make Door in that room' % id
	return ""


## The values of a door. Its scene is named by UID, so that the file can be moved.
static func link(scene: String, spawn_point: String, needs_interaction: bool) -> Dictionary:
	var scene_path := ResourceUID.path_to_uid(scene)
	if SpawnPoints.locate(scene_path) != scene:
		scene_path = scene
	return {
		scene_path = scene_path, spawn_point = spawn_point, needs_interaction = needs_interaction
	}


## An area becomes the door itself. Any other node gets an area around it.
static func make(step: Transaction, node: Node, values: Dictionary) -> WSRFDoor:
	var area := node
	if node is not Area2D and node is not Area3D:
		var layout := Surroundings.new(Nodes.root_of(node)).layout(node)
		area = step.add(node, _watching(layout.make_area(not values.needs_interaction)), "DoorArea")
	var door := WSRFDoor.new()
	for property: String in values:
		door.set(property, values[property])
	return step.add(area, door, "WSRFDoor")


## The spawn point that `add_arrival` has given a door, or null.
static func arrival_of(door: WSRFDoor) -> WSRFSpawnPoint:
	return _doorway_of(door).get_node_or_null("Arrival/WSRFSpawnPoint")


## Puts a spawn point in front of a door, facing away from it.
static func add_arrival(step: Transaction, door: WSRFDoor) -> WSRFSpawnPoint:
	var node := _doorway_of(door)
	var root := Nodes.root_of(door)
	var taken := SpawnPoints.new(Project.new()).ids_under(root)
	var id := id_for(door.scene_path if door.scene_path else root.scene_file_path, taken)
	var layout := Surroundings.new(root).layout(node, true)
	var marker := layout.make_marker()
	marker.set("transform", layout.spot_before(node))
	return _add_point(step, node, marker, id)


## Makes a door around the spawn point `id` of a level. If the level has no such point, both are
## put where its player starts. A player who arrives inside a door is not sent back by it.
static func make_back(step: Transaction, level: Node, id: String, values: Dictionary) -> WSRFDoor:
	var point := SpawnPoints.find(level, id)
	var place := point.get_parent() if point else Nodes.player_in(level)
	place = place if place else level
	var is_flat := place is CanvasItem or Nodes.find_all(level, "Node3D").is_empty()
	var area := _area_2d(level, place) if is_flat else _area_3d(level, place)
	step.add(level, _watching(area), "DoorTo" + SpawnPoints.name_of(values.scene_path))
	if point == null:
		_add_point(step, area, Marker2D.new() as Node if is_flat else Marker3D.new(), id)
	return make(step, area, values)


## An ID such as `from_crypt` for those who come from that scene, which is not among `taken`.
static func id_for(scene: String, taken: PackedStringArray) -> String:
	var first := "from_" + SpawnPoints.name_of(scene).to_snake_case()
	var id := first
	var number := 1
	while id in taken:
		number += 1
		id = "%s_%d" % [first, number]
	return id


## The node that was made a door.
static func _doorway_of(door: WSRFDoor) -> Node:
	var area := door.get_parent()
	return area.get_parent() if area.name == &"DoorArea" and area.owner else area


static func _add_point(step: Transaction, parent: Node, marker: Node, id: String) -> WSRFSpawnPoint:
	var point := WSRFSpawnPoint.new()
	point.spawn_id = id
	return step.add(step.add(parent, marker, "Arrival"), point, "WSRFSpawnPoint")


static func _watching(area: Node) -> Node:
	area.set("collision_layer", 0)
	area.set("collision_mask", Surroundings.ALL_LAYERS)
	return area


static func _area_3d(level: Node, place: Node) -> Node:
	var shape := CollisionShape3D.new()
	shape.name = "Shape"
	shape.shape = BoxShape3D.new()
	shape.shape.size = SIZE_3D
	var area := Area3D.new()
	var global := Nodes.transform_3d(place).orthonormalized()
	area.transform = Nodes.transform_3d(level).affine_inverse() * global
	area.add_child(shape)
	return area


static func _area_2d(level: Node, place: Node) -> Node:
	var shape := CollisionShape2D.new()
	shape.name = "Shape"
	shape.shape = RectangleShape2D.new()
	shape.shape.size = SIZE_2D
	var area := Area2D.new()
	area.position = Nodes.transform_2d(level).affine_inverse() * Nodes.transform_2d(place).origin
	area.add_child(shape)
	return area

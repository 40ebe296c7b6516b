@tool
extends "layout.gd"
## Measures in the actor's upright frame: its place and heading, with no tilt or scale. Its front
## is +Z, as for any model.

const Nodes := preload("../nodes.gd")
const Solids := preload("solids_3d.gd")
const SIDES: PackedVector3Array = [Vector3.BACK, Vector3.RIGHT, Vector3.LEFT, Vector3.FORWARD]
## Room between the actor and a player who stands on a marker.
const GAP := 0.5
## How far above a marker a wall counts, since the marker itself may touch the floor.
const SHIN := 0.25

var _actor: Node3D
var _solids: Solids
var _frame: Transform3D
var _bounds: AABB
var _player_radius := 0.5
## How far the player's origin is above its feet.
var _player_height := 0.0


func _init(actor: Node3D, solids: Solids, player: Node3D, as_door: bool) -> void:
	_actor = actor
	_solids = solids
	_frame = _upright(actor)
	_bounds = _measure(actor, true, AABB(Vector3(-0.5, 0, -0.5), Vector3.ONE), as_door)
	if player:
		var body := _measure(player, false, AABB(Vector3(-0.5, 0, -0.5), Vector3.ONE))
		_player_radius = maxf(body.size.x, body.size.z) / 2
		_player_height = maxf(-body.position.y, 0)


func spot_for(parent: Node, rank: int) -> Variant:
	var side := _best_side()
	return _standing(_spot(side, rank), -side, parent)


func spot_before(parent: Node) -> Variant:
	var side := _best_side()
	return _standing(_spot(side, 0).lerp(_spot(side, 1), 0.5), side, parent)


func judge(parent: Node, spot: Variant) -> Footing:
	if spot is not Transform3D:
		return Footing.GOOD
	var point: Vector3 = (Nodes.transform_3d(parent) * spot).origin + Vector3.UP * SHIN
	if _solids.contains(point):
		return Footing.IN_WALL
	var is_void := _solids.cast(point, point + Vector3.DOWN * Solids.FAR) == null
	return Footing.OVER_VOID if is_void and _solids.has_any_outside(_actor) else Footing.GOOD


func make_marker() -> Node:
	return Marker3D.new()


func make_area(is_tight := false) -> Node:
	var reach := _bounds.grow(GAP / 4 if is_tight else GAP + 2 * _player_radius)
	var shape := CollisionShape3D.new()
	shape.name = "Shape"
	shape.shape = BoxShape3D.new()
	shape.shape.size = reach.size.snappedf(0.01)
	var area := Area3D.new()
	area.transform = _local(_frame.translated_local(reach.get_center()), _actor)
	area.input_ray_pickable = false
	area.add_child(shape)
	return area


func make_view() -> Node:
	var view := WSRFThumbnailView3D.new()
	var center := _bounds.get_center()
	var radius := maxf(_bounds.size.length() / 2, 0.5)
	var away := (_best_side().rotated(Vector3.UP, 0.5) + Vector3.UP * 0.4).normalized()
	var eye := center + away * 1.6 * radius / tan(deg_to_rad(view.fov / 2))
	var wall: Variant = _solids.cast(_frame * (center + away * radius), _frame * eye)
	if wall != null:
		eye = _frame.inverse() * wall - away * 0.2
	view.transform = _local(_frame * Transform3D(Basis.looking_at(-away), eye), _actor)
	return view


func _standing(spot: Vector3, facing: Vector3, parent: Node) -> Transform3D:
	var ground: Variant = _ground(spot)
	spot.y = (_bounds.position.y if ground == null else ground) + _player_height + 0.01
	return _local(_frame * Transform3D(Basis.looking_at(facing), spot), parent)


## The first side with room for both markers on the actor's own level, else on any ground, else
## with room at all.
func _best_side() -> Vector3:
	var open := Array(SIDES).filter(_has_room)
	for drop: float in [1.0, INF]:
		for side: Vector3 in open:
			var grounds: Array = [_ground(_spot(side, 0)), _ground(_spot(side, 1))]
			if null not in grounds and _bounds.position.y - grounds.min() <= drop:
				return side
	return open[0] if open else SIDES[0]


func _has_room(side: Vector3) -> bool:
	for rank in 2:
		var spot := _spot(side, rank)
		var near := _frame * (spot - side * (_player_radius + GAP * 0.9))
		var far := _frame * (spot + side * _player_radius)
		if _solids.contains(near) or _solids.cast(near, far) != null:
			return false
	return true


## Above where a marker goes. The actor may be sunk into the ground up to its origin.
func _spot(side: Vector3, rank: int) -> Vector3:
	var out := absf(_bounds.size.dot(side)) / 2 + GAP + _player_radius
	var along := (rank - 0.5) * _player_radius * 1.5
	var spot := _bounds.get_center() + side * out + Vector3.UP.cross(side) * along
	spot.y = clampf(0, _bounds.position.y, _bounds.end.y) + 1
	return spot


## The height of the ground under a spot, or null.
func _ground(spot: Vector3) -> Variant:
	var depth := spot.y - _bounds.position.y + 20
	var hit: Variant = _solids.cast(_frame * spot, _frame * spot + Vector3.DOWN * depth)
	return null if hit == null else hit.y - _frame.origin.y


static func _local(wanted: Transform3D, parent: Node) -> Transform3D:
	var local := Nodes.transform_3d(parent).affine_inverse() * wanted
	local.origin = local.origin.snappedf(0.0001)
	return local


static func _upright(node: Node3D) -> Transform3D:
	var global := Nodes.transform_3d(node)
	var heading := atan2(global.basis.z.x, global.basis.z.z)
	return Transform3D(Basis(Vector3.UP, heading), global.origin)


## The box around what can be bumped into and, if `with_looks`, what can be seen. A door that is
## an area counts its own shapes too.
static func _measure(node: Node3D, with_looks: bool, fallback: AABB, as_door := false) -> AABB:
	var to_frame := _upright(node).inverse()
	var boxes: Array[AABB] = []
	for part: Node3D in Nodes.find_all(node, "Node3D"):
		var box := AABB()
		var counts := part.get_parent() is PhysicsBody3D or (as_door and part.get_parent() == node)
		if part is CollisionShape3D and part.shape and counts:
			box = part.shape.get_debug_mesh().get_aabb()
		elif with_looks and part is GeometryInstance3D and part.visible:
			box = AABB() if part is GPUParticles3D or part is CPUParticles3D else part.get_aabb()
		if box.has_surface():
			boxes.append(to_frame * Nodes.transform_3d(part) * box)
	if boxes.is_empty():
		return fallback
	return boxes.reduce(func(all: AABB, box: AABB) -> AABB: return all.merge(box))

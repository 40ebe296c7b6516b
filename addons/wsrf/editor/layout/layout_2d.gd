@tool
extends "layout.gd"
## An actor with a floor under it is seen from the side, and its markers stand beside it. Any other
## is seen from above, and its front is down the screen.

const Nodes := preload("../nodes.gd")
const Solids := preload("solids_2d.gd")
const FROM_THE_SIDE: PackedVector2Array = [Vector2.RIGHT, Vector2.LEFT]
const FROM_ABOVE: PackedVector2Array = [Vector2.DOWN, Vector2.RIGHT, Vector2.LEFT, Vector2.UP]
## How far above a marker a wall counts, since the marker itself may touch the floor.
const SHIN := 2.0

var _actor: CanvasItem
var _solids: Solids
var _bounds: Rect2
## The player's body around its origin.
var _body: Rect2
var _gap: float
## The height of the floor under the actor, or null.
var _floor: Variant


func _init(actor: CanvasItem, solids: Solids, player: CanvasItem, as_door: bool) -> void:
	_actor = actor
	_solids = solids
	var origin := Nodes.transform_2d(actor).origin
	_bounds = _measure(actor, true, Rect2(origin - Vector2(16, 16), Vector2(32, 32)), as_door)
	var guess := clampf(_bounds.size.y / 2, 8, 32)
	_body = Rect2(-guess / 2, -guess, guess, guess)
	if player:
		var at := Nodes.transform_2d(player).origin
		_body = _measure(player, false, Rect2(at + _body.position, _body.size))
		_body.position -= at
	_gap = maxf(_body.size.x / 2, 2)
	var center := _bounds.get_center()
	var reach := Vector2(center.x, _bounds.end.y + maxf(_bounds.size.y, _body.size.y))
	var hit: Variant = solids.cast(Vector2(center.x, _bounds.position.y), reach, actor)
	_floor = hit.y if hit != null and not solids.contains(hit + Vector2.UP * SHIN, actor) else null


func spot_for(parent: Node, rank: int) -> Variant:
	var spots: Array[Vector2] = []
	var sides := FROM_ABOVE if _floor == null else FROM_THE_SIDE
	for side in sides:
		var spot: Variant = _free_spot(side)
		if spot != null:
			spots.append(spot)
	var spot := spots[mini(rank, spots.size() - 1)] if spots else _spot(sides[rank])
	if _floor == null and spots:
		var beside := spots[0] + Vector2((rank - 0.5) * _gap, 0)
		spot = spots[0] if _solids.contains(beside + _body.get_center()) else beside
	return _local(spot, parent)


func spot_before(parent: Node) -> Variant:
	return spot_for(parent, 0)


func judge(parent: Node, spot: Variant) -> Footing:
	if spot is not Transform2D:
		return Footing.GOOD
	var point: Vector2 = (Nodes.transform_2d(parent) * spot).origin + Vector2.UP * SHIN
	if _solids.contains(point):
		return Footing.IN_WALL
	var is_void := _floor != null and _solids.cast(point, point + Vector2.DOWN * Solids.FAR) == null
	return Footing.OVER_VOID if is_void else Footing.GOOD


func make_marker() -> Node:
	return Marker2D.new()


func make_area(is_tight := false) -> Node:
	var reach := _bounds.grow(maxf(_gap / 4, 1) if is_tight else _gap + _body.size.x)
	var shape := CollisionShape2D.new()
	shape.name = "Shape"
	shape.shape = RectangleShape2D.new()
	shape.shape.size = reach.size.round()
	shape.debug_color = Color(1, 0.79, 0.37, 0.15)
	var area := Area2D.new()
	area.transform = _local(reach.get_center(), _actor)
	area.input_pickable = false
	area.add_child(shape)
	return area


func make_view() -> Node:
	var view := WSRFThumbnailView2D.new()
	var height := maxf(maxf(_bounds.size.y, _body.size.y) * 3, _bounds.size.x * 1.5)
	view.size = Vector2(16, 9) * ceilf(height / 9)
	view.transform = _local(_bounds.get_center(), _actor)
	return view


## Where the player's origin is when it stands on that side.
func _spot(side: Vector2) -> Vector2:
	var out := (_bounds.size + _body.size) / 2 + Vector2(_gap, _gap)
	var spot := _bounds.get_center() + side * out - _body.get_center()
	if side.y == 0:
		spot.y = (_bounds.end.y if _floor == null else _floor) - _body.end.y
	return spot


func _free_spot(side: Vector2) -> Variant:
	var spot := _spot(side)
	if _floor != null:
		var head := Vector2(spot.x, _floor - _body.size.y)
		var ground: Variant = _solids.cast(head, head + Vector2(0, 3 * _body.size.y))
		if ground == null:
			return null
		spot.y = ground.y - _body.end.y - 0.1
	var middle := spot + _body.get_center()
	var wall: Variant = _solids.cast(
		middle - side * (_body.size / 2 + Vector2(_gap, _gap) * 0.9), middle + side * _body.size / 2
	)
	return null if wall != null or _solids.contains(middle) else spot


static func _local(point: Vector2, parent: Node) -> Transform2D:
	var local := Nodes.transform_2d(parent).affine_inverse() * Transform2D(0, point)
	local.origin = local.origin.snappedf(0.001)
	return local


## The rectangle around what can be bumped into and, if `with_looks`, what can be seen. A door
## that is an area counts its own shapes too.
static func _measure(
	node: CanvasItem, with_looks: bool, fallback: Rect2, as_door := false
) -> Rect2:
	var points: PackedVector2Array = []
	for part: CanvasItem in Nodes.find_all(node, "CanvasItem"):
		if part.get_parent() is PhysicsBody2D or (as_door and part.get_parent() == node):
			points.append_array(Nodes.transform_2d(part) * _solid_points(part))
		if with_looks and part.visible:
			points.append_array(Nodes.transform_2d(part) * _drawn_points(part))
	if points.is_empty():
		return fallback
	var bounds := Rect2(points[0], Vector2.ZERO)
	for point in points:
		bounds = bounds.expand(point)
	return bounds


static func _solid_points(node: CanvasItem) -> PackedVector2Array:
	if node is CollisionShape2D and node.shape:
		return Solids.corners_of(node.shape.get_rect())
	return node.polygon if node is CollisionPolygon2D else PackedVector2Array()


static func _drawn_points(node: CanvasItem) -> PackedVector2Array:
	var rect := Rect2()
	if node is Polygon2D:
		return Transform2D(0, node.offset) * node.polygon
	if node is Line2D:
		return node.points
	if node is Control and node is not Label:
		rect = Rect2(Vector2.ZERO, node.size)
	elif node is Sprite2D and node.texture:
		rect = node.get_rect()
	elif node is AnimatedSprite2D and node.sprite_frames:
		var frames: SpriteFrames = node.sprite_frames
		var has_frame: bool = (
			frames.has_animation(node.animation)
			and node.frame < frames.get_frame_count(node.animation)
		)
		var texture := frames.get_frame_texture(node.animation, node.frame) if has_frame else null
		var size := texture.get_size() if texture else Vector2.ZERO
		rect = Rect2(node.offset - (size / 2 if node.centered else Vector2.ZERO), size)
	elif node is MeshInstance2D and node.mesh:
		var box: AABB = node.mesh.get_aabb()
		rect = Rect2(box.position.x, box.position.y, box.size.x, box.size.y)
	return Solids.corners_of(rect) if rect.has_area() else PackedVector2Array()

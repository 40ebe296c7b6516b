@tool
extends RefCounted
## A scene's walls and floors, as outlines, so that it need not be in the tree.

const Nodes := preload("../nodes.gd")
const FAR := 100000.0


class Outline:
	var node: Node
	var points: PackedVector2Array
	## False for lines and one-way platforms, which have no inside.
	var is_filled: bool

	func _init(of: Node, corners: PackedVector2Array, filled: bool) -> void:
		node = of
		points = corners
		is_filled = filled


var _mask: int
var _outlines: Array[Outline] = []
var _tile_layers: Array[Node]


func _init(root: Node, mask: int) -> void:
	_mask = mask
	_tile_layers = Nodes.find_all(root, "TileMapLayer").filter(
		func(layer: TileMapLayer) -> bool:
			return layer.tile_set and layer.enabled and layer.collision_enabled
	)
	for body: StaticBody2D in Nodes.find_all(root, "StaticBody2D"):
		if body.collision_layer & mask:
			for child in body.get_children():
				if (
					(child is CollisionShape2D or child is CollisionPolygon2D)
					and not child.disabled
				):
					_add(child)


static func corners_of(rect: Rect2) -> PackedVector2Array:
	var width := Vector2(rect.size.x, 0)
	return [rect.position, rect.position + width, rect.end, rect.end - width]


## The first point on the way that belongs to a solid outside `ignored`, or null.
func cast(from: Vector2, to: Vector2, ignored: Node = null) -> Variant:
	var nearest: Variant = null
	for outline in _near(Rect2(from, Vector2.ZERO).expand(to), ignored):
		for at in outline.points.size():
			var ends := [outline.points[at - 1], outline.points[at]]
			var hit: Variant = Geometry2D.segment_intersects_segment(from, to, ends[0], ends[1])
			if (
				hit != null
				and (nearest == null or from.distance_to(hit) < from.distance_to(nearest))
			):
				nearest = hit
	return nearest


func contains(point: Vector2, ignored: Node = null) -> bool:
	return _near(Rect2(point, Vector2.ZERO), ignored).any(
		func(outline: Outline) -> bool:
			return outline.is_filled and Geometry2D.is_point_in_polygon(point, outline.points)
	)


func _add(node: Node2D) -> void:
	var place := Nodes.transform_2d(node)
	var filled: bool = not node.get("one_way_collision")
	var shape: Shape2D = node.get("shape")
	var polygons: Array[PackedVector2Array] = []
	if node is CollisionPolygon2D:
		filled = filled and node.build_mode == CollisionPolygon2D.BUILD_SOLIDS
		polygons.append(node.polygon)
	elif shape is ConvexPolygonShape2D:
		polygons.append(shape.points)
	elif shape is SegmentShape2D:
		polygons.append(PackedVector2Array([shape.a, shape.b]))
	elif shape is ConcavePolygonShape2D:
		for at in range(0, shape.segments.size(), 2):
			polygons.append(shape.segments.slice(at, at + 2))
	elif shape is WorldBoundaryShape2D:
		place *= Transform2D(shape.normal.angle(), shape.normal * shape.distance)
		polygons.append(corners_of(Rect2(-FAR, -FAR, FAR, 2 * FAR)))
	elif shape is CircleShape2D or shape is CapsuleShape2D:
		polygons.append(_rounded(shape.get("radius"), shape.get_rect().size.y))
	elif shape is RectangleShape2D:
		polygons.append(corners_of(shape.get_rect()))
	for polygon in polygons:
		_outlines.append(Outline.new(node, place * polygon, filled))


## Tiles are many, so only those in `area` are looked at.
func _near(area: Rect2, ignored: Node) -> Array[Outline]:
	var found := _outlines.duplicate()
	for layer: TileMapLayer in _tile_layers:
		var place := Nodes.transform_2d(layer)
		var corners := place.affine_inverse() * corners_of(area)
		var cells := Rect2i(layer.local_to_map(corners[0]), Vector2i.ZERO)
		for corner in corners:
			cells = cells.expand(layer.local_to_map(corner))
		cells = cells.grow(2).intersection(layer.get_used_rect())
		for x in range(cells.position.x, cells.end.x):
			for y in range(cells.position.y, cells.end.y):
				found.append_array(_of_tile(layer, Vector2i(x, y), place))
	return found.filter(
		func(one: Outline) -> bool: return ignored == null or not Nodes.is_within(one.node, ignored)
	)


func _of_tile(layer: TileMapLayer, cell: Vector2i, place: Transform2D) -> Array[Outline]:
	var outlines: Array[Outline] = []
	var tile := layer.get_cell_tile_data(cell)
	if tile == null:
		return outlines
	var flip := Vector2(
		-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1
	)
	place *= Transform2D(0, flip, 0, layer.map_to_local(cell))
	if layer.is_cell_transposed(cell):
		place *= Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	for physics in layer.tile_set.get_physics_layers_count():
		if layer.tile_set.get_physics_layer_collision_layer(physics) & _mask:
			for at in tile.get_collision_polygons_count(physics):
				var points := place * tile.get_collision_polygon_points(physics, at)
				var filled := not tile.is_collision_polygon_one_way(physics, at)
				outlines.append(Outline.new(layer, points, filled))
	return outlines


static func _rounded(radius: float, height: float) -> PackedVector2Array:
	var points: PackedVector2Array = []
	for step in 16:
		var out := Vector2.from_angle(TAU * (step + 0.5) / 16)
		points.append(out * radius + Vector2(0, signf(out.y) * (height / 2 - radius)))
	return points

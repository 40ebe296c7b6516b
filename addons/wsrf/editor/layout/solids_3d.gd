@tool
extends RefCounted
## A scene's walls and floors, in a physics space of their own, so that it need not be in the tree.

const Nodes := preload("../nodes.gd")
const AXES: PackedVector3Array = [
	Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK
]
const FAR := 1000.0

var _space := PhysicsServer3D.space_create()
var _bodies: Dictionary[Node, RID] = {}
## Each shape of the scene, and the one that stands for it here.
var _shapes: Dictionary[Shape3D, Shape3D] = {}


func _init(root: Node, mask: int) -> void:
	# A server on its own thread answers only during a physics step.
	if ProjectSettings.get_setting("physics/3d/run_on_separate_thread"):
		return
	for body: StaticBody3D in Nodes.find_all(root, "StaticBody3D"):
		if body.collision_layer & mask:
			_add_body(body)
	for csg: Node3D in Nodes.find_all(root, "CSGShape3D"):
		if csg.call("is_root_shape") and csg.get("use_collision"):
			if csg.get("collision_layer") & mask:
				_add(csg, csg.call("bake_collision_shape"), Transform3D.IDENTITY)
	for grid: Node3D in Nodes.find_all(root, "GridMap"):
		if grid.get("mesh_library") and grid.get("collision_layer") & mask:
			_add_grid(grid)
	for body: RID in _bodies.values():
		PhysicsServer3D.body_set_space(body, _space)
		# Godot Physics files a body's shapes only when it moves, or at a step.
		PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for body: RID in _bodies.values():
			PhysicsServer3D.free_rid(body)
		PhysicsServer3D.free_rid(_space)


func has_any_outside(branch: Node) -> bool:
	return _bodies.keys().any(func(node: Node) -> bool: return not Nodes.is_within(node, branch))


## The first point of a solid on the way, or null.
func cast(from: Vector3, to: Vector3, back_faces := false) -> Variant:
	if _bodies.is_empty():
		return null
	var ray := PhysicsRayQueryParameters3D.create(from, to)
	ray.hit_back_faces = back_faces
	return PhysicsServer3D.space_get_direct_state(_space).intersect_ray(ray).get("position")


func contains(point: Vector3) -> bool:
	if _bodies.is_empty():
		return false
	var query := PhysicsPointQueryParameters3D.new()
	query.position = point
	if PhysicsServer3D.space_get_direct_state(_space).intersect_point(query, 1):
		return true
	# A triangle mesh has no inside, but from there one sees the backs of its faces. A wall may
	# stand in the floor, or be open to it.
	var backs := 0
	for axis in AXES:
		var end := point + axis * FAR
		var any_face: Variant = cast(point, end, true)
		var front: Variant = cast(point, end)
		if any_face != null and (front == null or front.distance_to(any_face) > 0.001):
			backs += 1
	return backs >= 4


func _add_body(body: StaticBody3D) -> void:
	for child in body.get_children():
		if child is CollisionShape3D and not child.disabled:
			_add(body, child.shape, child.transform)
		elif child is CollisionPolygon3D and not child.disabled:
			for piece in Geometry2D.decompose_polygon_in_convex(child.polygon):
				var corners: PackedVector3Array = []
				for corner in piece:
					corners.append(Vector3(corner.x, corner.y, child.depth / 2))
					corners.append(Vector3(corner.x, corner.y, -child.depth / 2))
				var prism := ConvexPolygonShape3D.new()
				prism.points = corners
				_add(body, prism, child.transform)


func _add_grid(grid: Node3D) -> void:
	var library: MeshLibrary = grid.get("mesh_library")
	var items := library.get_item_list()
	for cell: Vector3i in grid.call("get_used_cells"):
		var item: int = grid.call("get_cell_item", cell)
		var shapes := library.get_item_shapes(item) if item in items else []
		var basis: Basis = grid.call("get_cell_item_basis", cell) * grid.get("cell_scale")
		var place := Transform3D(basis, grid.call("map_to_local", cell))
		for at in range(0, shapes.size(), 2):
			_add(grid, shapes[at], place * shapes[at + 1])


func _add(node: Node3D, shape: Shape3D, place: Transform3D) -> void:
	if shape == null or (shape is ConcavePolygonShape3D and shape.get_faces().is_empty()):
		return
	if shape not in _shapes:
		_shapes[shape] = shape
		if shape is ConcavePolygonShape3D:
			_shapes[shape] = shape.duplicate()
			_shapes[shape].set("backface_collision", true)
	if node not in _bodies:
		_bodies[node] = PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(_bodies[node], PhysicsServer3D.BODY_MODE_STATIC)
	var placed := Nodes.transform_3d(node) * place
	PhysicsServer3D.body_add_shape(_bodies[node], _shapes[shape].get_rid(), placed)

@tool
extends RefCounted
## Which nodes a right-click in a view is meant for.

const Nodes := preload("../nodes.gd")
## Pixels from a selected node's origin within which a click is on it, though it draws nothing.
const NEAR := 24.0


## `paths` are those of the items under the pointer.
static func in_2d(paths: PackedStringArray) -> Array[Node]:
	var stage := EditorInterface.get_editor_viewport_2d()
	var pointer := stage.global_canvas_transform * stage.get_mouse_position()
	var hits: Array[Node] = []
	# An area's shape may lie over its neighbours, so what is drawn comes first.
	var shapes: Array[Node] = []
	for path in paths:
		var node := stage.get_node_or_null(path)
		if node:
			(shapes if node is CollisionShape2D else hits).append(node)
	return _choose(
		hits if hits else shapes,
		func(node: Node) -> bool:
			var origin := stage.global_canvas_transform * Nodes.transform_2d(node).origin
			return node is CanvasItem and origin.distance_to(pointer) < NEAR
	)


static func in_3d(camera: Camera3D, pointer: Vector2) -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var from := camera.project_ray_origin(pointer)
	var to := from + camera.project_ray_normal(pointer) * camera.far
	var hits: Array[Node] = []
	var nearest := INF
	for id in RenderingServer.instances_cull_ray(from, to, camera.get_world_3d().scenario):
		var node := instance_from_id(id) as GeometryInstance3D
		if node and root and Nodes.is_within(node, root) and node.is_visible_in_tree():
			var distance := _distance(node, from, to)
			if distance < nearest:
				nearest = distance
				hits = [node]
	return _choose(
		hits,
		func(node: Node) -> bool:
			var origin := Nodes.transform_3d(node).origin
			var is_ahead := node is Node3D and not camera.is_position_behind(origin)
			return is_ahead and camera.unproject_position(origin).distance_to(pointer) < NEAR
	)


## The selection if the click is on it or on nothing, and otherwise the thing that was clicked.
static func _choose(hits: Array[Node], is_near: Callable) -> Array[Node]:
	var selection := EditorInterface.get_selection().get_selected_nodes()
	var root := EditorInterface.get_edited_scene_root()
	if hits.is_empty():
		return selection
	var things: Array[Node] = []
	things.assign(hits.map(_thing.bind(root)))
	for node in selection:
		if node in hits or node in things or (node != root and is_near.call(node)):
			return selection
	return things.slice(0, 1)


## The object to which a mesh, sprite or shape belongs.
static func _thing(hit: Node, root: Node) -> Node:
	while hit != root and hit.owner != root:
		hit = hit.get_parent()
	var node := hit
	while node != root:
		var is_body := node is CollisionObject2D or node is CollisionObject3D
		if node.has_meta("_edit_group_") or Nodes.component_of(node):
			return node
		if is_body and not Nodes.site_of(node):
			return node
		node = node.get_parent()
	return hit


static func _distance(node: GeometryInstance3D, from: Vector3, to: Vector3) -> float:
	if node is GPUParticles3D or node is CPUParticles3D:
		return INF
	var to_local := node.global_transform.affine_inverse()
	var mesh: Mesh = node.mesh if node is MeshInstance3D else null
	if node.is_class("CSGShape3D") and node.call("get_meshes"):
		mesh = node.call("get_meshes")[1]
	var faces := mesh.generate_triangle_mesh() if mesh else null
	var hit: Variant = (
		faces.intersect_segment(to_local * from, to_local * to).get("position")
		if faces
		else node.get_aabb().intersects_segment(to_local * from, to_local * to)
	)
	return INF if hit == null else from.distance_to(node.global_transform * hit)

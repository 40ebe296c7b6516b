@tool
extends MeshInstance3D
## The lines from each site to its helpers, and the marks of doors and spawn points. In 3D they are
## this mesh, on the layer of the editor's gizmos; in 2D they are drawn over the view. Neither
## touches the scene.

## The 2D view should be drawn again.
signal changed

const Nodes := preload("../nodes.gd")
const Thumbnails := preload("../thumbnails.gd")
const SpawnPoints := preload("../spawn_points.gd")
const DoorLabels := preload("door_labels.gd")
const CLASSES: PackedStringArray = ["RestSite", "WSRFDoor", "WSRFSpawnPoint"]
const GIZMO_LAYER := 1 << 26
const COLORS: Dictionary[String, Color] = {
	"respawn_point": Color("5fff97"),
	"arrival_point": Color("5fb2ff"),
	"thumbnail_view": Color("ffca5f"),
}

var _nodes: Dictionary[Node, bool] = {}
var _labels := DoorLabels.new()
var _is_stale := true
var _selection_pose: Array = []


func _init() -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.no_depth_test = true
	material.disable_fog = true
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material_override = material
	mesh = ImmediateMesh.new()
	layers = GIZMO_LAYER
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	add_child(_labels)


func _ready() -> void:
	get_tree().node_added.connect(_on_node_moved.bind(true))
	get_tree().node_removed.connect(_on_node_moved.bind(false))
	EditorInterface.get_editor_undo_redo().version_changed.connect(_invalidate)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_invalidate)
	for type in CLASSES:
		for node in Nodes.find_all(EditorInterface.get_editor_viewport_2d(), type):
			_nodes[node] = true


## A drag reaches the history only when it ends, so the selection is watched as well.
func _process(_delta: float) -> void:
	if _nodes.is_empty() and not _is_stale:
		return
	var selection := EditorInterface.get_selection().get_selected_nodes()
	var pose := [selection[0].get("transform")] if selection else []
	if _is_stale or pose != _selection_pose:
		_is_stale = false
		_selection_pose = pose
		_draw_3d()
		changed.emit()


func draw_2d(overlay: Control) -> void:
	var to_screen := EditorInterface.get_editor_viewport_2d().global_canvas_transform
	var width := 2 * EditorInterface.get_editor_scale()
	for link in _links("CanvasItem"):
		var from := to_screen * (link.actor as CanvasItem).get_global_transform_with_canvas().origin
		var to := to_screen * (link.helper as CanvasItem).get_global_transform_with_canvas()
		overlay.draw_dashed_line(from, to.origin, link.color, width / 2, 3 * width)
		if link.helper is WSRFThumbnailView2D:
			var half: Vector2 = link.helper.size / 2
			var flipped := Vector2(half.x, -half.y)
			var corners: PackedVector2Array = [-half, flipped, half, -flipped, -half]
			overlay.draw_polyline(to * corners, link.color, width / 2)
		else:
			var pointer := Transform2D(to.x.angle(), Vector2(width, width), 0, to.origin)
			var arrow: PackedVector2Array = [Vector2(8, -3), Vector2(12, 0), Vector2(8, 3)]
			overlay.draw_line(to.origin, pointer * arrow[1], link.color, width)
			overlay.draw_polyline(pointer * arrow, link.color, width)
			overlay.draw_circle(to.origin, 2.5 * width, link.color)
	DoorLabels.draw_2d(overlay, _shown("CanvasItem").filter(_has_label))


func _on_node_moved(node: Node, is_added: bool) -> void:
	if node.get_class() in CLASSES:
		_nodes.erase(node)
		if is_added:
			_nodes[node] = true
		_invalidate()


func _invalidate() -> void:
	_is_stale = true


## The sites, doors and spawn points whose parent is of this class, and visible.
func _shown(type: String) -> Array[Node]:
	var is_shown := func(node: Node) -> bool:
		return node.get_parent().is_class(type) and node.get_parent().is_visible_in_tree()
	return _nodes.keys().filter(is_shown)


static func _has_label(node: Node) -> bool:
	return node is not RestSite


## Each visible actor of this class, with one of its site's helpers. A spawn point is its own
## helper, and a door's is the spawn point to which it leads in the same scene.
func _links(type: String) -> Array[Dictionary]:
	var links: Array[Dictionary] = []
	for node in _shown(type):
		var helpers := _helpers_of(node)
		for color in helpers:
			if helpers[color] and helpers[color].is_class(type):
				links.append({actor = node.get_parent(), helper = helpers[color], color = color})
	return links


static func _helpers_of(node: Node) -> Dictionary[Color, Node]:
	var helpers: Dictionary[Color, Node] = {}
	var point := node as WSRFSpawnPoint
	if node is RestSite:
		for property in COLORS:
			helpers[COLORS[property]] = node.get_node_or_null(node.get(property))
	elif node is WSRFDoor:
		var root := Nodes.root_of(node)
		if not node.scene_path or SpawnPoints.locate(node.scene_path) == root.scene_file_path:
			point = SpawnPoints.find(root, node.spawn_point)
	if point:
		helpers[DoorLabels.COLOR] = point.get_parent()
	return helpers


func _draw_3d() -> void:
	var lines: ImmediateMesh = mesh
	lines.clear_surfaces()
	_labels.draw_3d(_shown("Node3D").filter(_has_label), GIZMO_LAYER)
	var links := _links("Node3D")
	if links.is_empty():
		return
	lines.surface_begin(Mesh.PRIMITIVE_LINES)
	for link in links:
		var place: Transform3D = link.helper.global_transform.orthonormalized()
		var shape := _frustum(link.helper.fov) if link.helper is WSRFThumbnailView3D else _arrow()
		lines.surface_set_color(link.color)
		for point in PackedVector3Array([link.actor.global_position, place.origin]) + place * shape:
			lines.surface_add_vertex(point)
	lines.surface_end()


## Pairs of points, for a pin with a ring and an arrow that shows which way a player faces.
static func _arrow() -> PackedVector3Array:
	var top := Vector3.UP
	var tip := top + Vector3(0, 0, -0.6)
	var points: PackedVector3Array = [Vector3.ZERO, top, top, tip]
	for barb in 4:
		points.append_array([tip, tip + Vector3(0.12, 0, 0.2).rotated(Vector3.BACK, barb * PI / 2)])
	for step in 32:
		points.append(Vector3(0.3, 0, 0).rotated(Vector3.UP, ceilf(step / 2.0) * TAU / 16))
	return points


static func _frustum(fov: float) -> PackedVector3Array:
	var height := tan(deg_to_rad(fov / 2))
	var corner := Vector3(height * Thumbnails.SIZE.aspect(), height, -1).normalized()
	var signs: PackedVector3Array = [
		Vector3(1, 1, 1), Vector3(-1, 1, 1), Vector3(-1, -1, 1), Vector3(1, -1, 1)
	]
	var points: PackedVector3Array = []
	for at in 4:
		points.append_array([Vector3.ZERO, corner * signs[at]])
		points.append_array([corner * signs[at - 1], corner * signs[at]])
	return points

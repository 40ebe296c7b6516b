@tool
extends RefCounted
## Draws a level through a thumbnail view, and keeps the picture as one of the project's textures.

const Nodes := preload("nodes.gd")

const SIZE := Vector2i(640, 360)
const NAME := "T_RS_%s_%s_Thumbnail.png"
## The 2D nodes that draw only in the editor. In 3D those are gizmos, which no camera sees.
const EDITOR_DRAWINGS: PackedStringArray = [
	"CollisionShape2D",
	"CollisionPolygon2D",
	"Marker2D",
	"RayCast2D",
	"ShapeCast2D",
	"Path2D",
	"Camera2D",
	"Joint2D",
	"NavigationRegion2D",
	"NavigationLink2D",
	"NavigationObstacle2D",
	"LightOccluder2D",
	"VisibleOnScreenNotifier2D",
	"ReferenceRect",
]


static func has_display() -> bool:
	return DisplayServer.get_name() != "headless"


static func is_view(node: Object) -> bool:
	return node is WSRFThumbnailView2D or node is WSRFThumbnailView3D


static func is_hand_assigned(site: RestSite) -> bool:
	var path := locate(site.thumbnail)
	return path != "" and not path.get_file().match(NAME % ["*", "*"])


## The `res://` path of a thumbnail. Empty if there is no such file.
static func locate(path: String) -> String:
	if path.begins_with("uid://"):
		var uid := ResourceUID.text_to_id(path)
		path = ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else ""
	return path if FileAccess.file_exists(path) else ""


## Why no thumbnail can be captured for the site. Empty if one can.
static func objection(site: RestSite) -> String:
	var component := Nodes.component_of(site.get_parent())
	if not has_display():
		return "that needs a display, and this editor is headless"
	if site.get_parent() is not Node3D and site.get_parent() is not CanvasItem:
		return "its actor is neither a 2D nor a 3D node"
	if component == null or component.stable_id.is_empty():
		return "it has no ID to name the file after. Health Check can give it one"
	if Nodes.root_of(site).scene_file_path.is_empty():
		return "its scene has no name yet. Save the scene first"
	if not _directory().begins_with("res://"):
		return "wsrf/thumbnails/directory is not inside res://"
	return ""


static func path_for(site: RestSite) -> String:
	var root := Nodes.root_of(site)
	var world := Nodes.world_of(root)
	var level := root.scene_file_path.get_file().get_basename()
	if world and world.world_id:
		level = world.world_id
	var component := Nodes.component_of(site.get_parent())
	var id := component.stable_id
	if component.owner != root:
		id += "-" + component.get_scoped_id().md5_text().left(8)
	return _directory().path_join((NAME % [level.to_pascal_case(), id]).validate_filename())


## Null if the view went away meanwhile.
static func render(view: Node) -> Image:
	var viewport := SubViewport.new()
	viewport.size = SIZE
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var tree := view.get_tree()
	var root := Nodes.root_of(view)
	tree.root.add_child(viewport)
	if view is WSRFThumbnailView3D:
		_aim_3d(viewport, view)
	else:
		_aim_2d(viewport, view)
	await tree.process_frame
	await tree.process_frame
	viewport.queue_free()
	if not is_instance_valid(view) or not view.is_inside_tree():
		return null

	var drawings: Array[Node] = []
	for type in EDITOR_DRAWINGS if view is CanvasItem else PackedStringArray():
		drawings.append_array(Nodes.find_all(root, type))
	for node: CanvasItem in drawings:
		RenderingServer.canvas_item_set_self_modulate(node.get_canvas_item(), Color.TRANSPARENT)
	RenderingServer.force_draw(false)
	var image := viewport.get_texture().get_image()
	for node: CanvasItem in drawings:
		RenderingServer.canvas_item_set_self_modulate(node.get_canvas_item(), node.self_modulate)
	image.convert(Image.FORMAT_RGB8)
	return image


## Writes and imports the picture.
static func store(image: Image, path: String) -> Error:
	var error := DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	error = image.save_png(path) if error == OK else error
	if error != OK:
		return error
	var files := EditorInterface.get_resource_filesystem()
	await _until_scanned(files)
	if files.get_filesystem_path(path.get_base_dir()) == null:
		files.scan()
		await _until_scanned(files)
	else:
		files.update_file(path)
		files.reimport_files([path])
	return OK if ResourceLoader.exists(path) else ERR_FILE_UNRECOGNIZED


static func _until_scanned(files: EditorFileSystem) -> void:
	if files.is_scanning():
		await files.filesystem_changed
		await files.get_tree().process_frame


static func _directory() -> String:
	return ProjectSettings.get_setting("wsrf/thumbnails/directory")


static func _aim_3d(viewport: SubViewport, view: WSRFThumbnailView3D) -> void:
	viewport.world_3d = view.get_world_3d()
	viewport.msaa_3d = Viewport.MSAA_4X
	var camera := Camera3D.new()
	camera.fov = view.fov
	camera.transform = view.global_transform.orthonormalized()
	viewport.add_child(camera)
	camera.make_current()


static func _aim_2d(viewport: SubViewport, view: WSRFThumbnailView2D) -> void:
	var size := view.size.abs().maxf(1)
	var zoom := SIZE.x / maxf(size.x, size.y)
	var frame := view.global_transform.translated_local(-size / 2)
	viewport.size = Vector2i((size * zoom).round()).maxi(2)
	viewport.disable_3d = true
	viewport.world_2d = view.get_world_2d()
	viewport.canvas_transform = frame.affine_inverse().scaled(Vector2(zoom, zoom))
	viewport.canvas_item_default_texture_filter = ProjectSettings.get_setting(
		"rendering/textures/canvas_textures/default_texture_filter"
	)
	# Backdrops belong in the picture, and a HUD does not.
	for layer: CanvasLayer in Nodes.find_all(Nodes.root_of(view), "CanvasLayer"):
		if layer.layer < 0:
			var canvas := layer.get_canvas()
			var target := viewport.get_viewport_rid()
			var window: float = ProjectSettings.get_setting("display/window/size/viewport_width")
			var fitted := layer.transform.scaled(Vector2.ONE * viewport.size.x / window)
			RenderingServer.viewport_attach_canvas(target, canvas)
			RenderingServer.viewport_set_canvas_stacking(target, canvas, layer.layer, 0)
			RenderingServer.viewport_set_canvas_transform(target, canvas, fitted)

@tool
extends VBoxContainer
## What a thumbnail view sees, drawn again whenever it moves.

const Thumbnails := preload("../thumbnails.gd")
const Transaction := preload("../transaction.gd")
const Look := preload("look.gd")

var _view: Node
var _picture := picture(null)
var _drawn_for: Array = []
var _is_drawing := false


func _init(view: Node) -> void:
	_view = view
	add_child(_picture)
	if view is Node3D:
		add_child(Look.button("Match the Editor's View", "Camera3D", _match_editor))


func _process(_delta: float) -> void:
	if _is_drawing or not is_instance_valid(_view) or not _view.is_inside_tree():
		return
	var pose := [_view.get("global_transform"), _view.get("fov"), _view.get("size")]
	if pose != _drawn_for:
		_drawn_for = pose
		_is_drawing = true
		var image: Image = await Thumbnails.render(_view)
		_picture.texture = ImageTexture.create_from_image(image) if image else null
		_is_drawing = false


static func picture(texture: Texture2D) -> TextureRect:
	var rect := TextureRect.new()
	rect.texture = texture
	rect.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	rect.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	rect.custom_minimum_size = Look.scaled(Vector2(0, 140))
	return rect


func _match_editor() -> void:
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var step := Transaction.new("Match the Editor's View")
	step.set_value(_view, "global_transform", camera.global_transform)
	step.set_value(_view, "fov", camera.fov)
	step.commit()

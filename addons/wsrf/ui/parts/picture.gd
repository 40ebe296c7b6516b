@tool
extends TextureRect
## A texture that loads in the background. Until it comes, and if it never does, the gap is tidy.

const Scenes := preload("scenes.gd")

## The engine can leak a load that is collected just as its thread finishes.
const SETTLE_MSEC: int = 50

## Draws a faint plate where there is no texture.
@export var has_plate: bool = true

var path: String = "":
	set = _set_path
## Dims the picture and draws a padlock on it.
var is_locked: bool = false:
	set(value):
		is_locked = value
		queue_redraw()

## When each file was last seen loading, in milliseconds.
var _loading: Dictionary[String, int] = {}


## A save can name any path, so only the game's own files will do.
static func can_show(file: String) -> bool:
	var ships: bool = file.begins_with("res://") or file.begins_with("uid://")
	return ships and ".." not in file.replace("\\", "/").split("/") and Scenes.exists(file)


func _init() -> void:
	expand_mode = EXPAND_IGNORE_SIZE
	stretch_mode = STRETCH_KEEP_ASPECT_COVERED
	mouse_filter = MOUSE_FILTER_IGNORE


func _process(_delta: float) -> void:
	for file: String in _loading.keys():
		if ResourceLoader.load_threaded_get_status(file) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
			_loading[file] = Time.get_ticks_msec()
		elif Time.get_ticks_msec() - _loading[file] > SETTLE_MSEC:
			_collect(file)
	set_process(not _loading.is_empty())


func _exit_tree() -> void:
	# The loader keeps whatever is not collected.
	for file: String in _loading.keys():
		_collect(file)


func _draw() -> void:
	var ink: Color = get_theme_color(&"font_color", &"Label")
	var whole: Rect2 = Rect2(Vector2.ZERO, size)
	var middle: Vector2 = size / 2.0
	var unit: float = minf(size.y * 0.16, get_theme_default_font_size() * 0.8)
	if has_plate and not texture:
		draw_rect(whole, Color(ink, 0.06))
	if is_locked:
		draw_rect(whole, Color(0, 0, 0, 0.6 if texture else 0.0))
		var metal: Color = Color(0.7, 0.7, 0.7)
		var bow: Vector2 = middle - Vector2(0, unit * 0.45)
		draw_arc(bow, unit * 0.65, PI * 0.85, PI * 2.15, 16, metal, unit * 0.25, true)
		draw_rect(Rect2(middle - Vector2(1, 0.25) * unit, Vector2(2, 1.5) * unit), metal)
	elif has_plate and not texture:
		var corners: PackedVector2Array = []
		for corner: int in 5:
			corners.append(middle + Vector2.UP.rotated(corner * PI / 2.0) * unit)
		draw_polyline(corners, Color(ink, 0.25), unit * 0.14, true)


func _set_path(file: String) -> void:
	if file == path:
		return
	path = file
	texture = null
	if file not in _loading and can_show(file):
		if ResourceLoader.load_threaded_request(file) == OK:
			_loading[file] = Time.get_ticks_msec()
			set_process(true)


func _collect(file: String) -> void:
	_loading.erase(file)
	var resource: Resource = ResourceLoader.load_threaded_get(file)
	if file == path:
		texture = resource as Texture2D

@tool
extends Button
## One row of a list: a button, with room for a picture before its text and a note after it.
##
## `icon` only keeps the room for the picture.

const Picture := preload("picture.gd")
const Style := preload("style.gd")

var id: String
var picture_path: String
## Why it is disabled.
var note: String
var is_place: bool = false

var _picture: Picture
var _note: Label
var _is_in_view: bool = false
var _clearance: Array = []


func _init() -> void:
	alignment = HORIZONTAL_ALIGNMENT_LEFT
	text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	# So that a finger can drag the list.
	mouse_filter = MOUSE_FILTER_PASS
	resized.connect(arrange, CONNECT_DEFERRED)


func _gui_input(event: InputEvent) -> void:
	# Motion, not hovering: a list that scrolls under a resting mouse must not take the focus.
	if event is InputEventMouseMotion and not Engine.is_editor_hint():
		grab_focus()


## Only the rows in view have a picture and a note, which keeps a long list light.
func set_in_view(is_in_view: bool) -> void:
	if is_in_view == _is_in_view:
		return
	_is_in_view = is_in_view
	if is_in_view and not _picture and icon:
		_picture = Picture.new()
		_picture.has_plate = is_place
		_picture.is_locked = is_place and disabled
		if not is_place:
			_picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
			_picture.modulate.a = 0.5 if disabled else 1.0
		add_child(_picture)
	if is_in_view and not _note and note:
		_note = Label.new()
		_note.theme_type_variation = &"WSRFSmall"
		_note.text = note
		_note.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
		_note.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
		_note.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
		add_child(_note)
	if not is_in_view and _clearance:
		# Left as it is, it would hold the list wide after the screen has shrunk.
		_clearance = []
		remove_theme_stylebox_override(&"disabled")
	if _picture:
		_picture.path = picture_path if is_in_view else ""
	arrange()


func arrange() -> void:
	if not _is_in_view or not is_inside_tree():
		return
	var padding: float = get_theme_stylebox(&"normal").get_margin(SIDE_LEFT)
	var gap: float = get_theme_constant(&"h_separation")
	var start: float = padding
	if _picture and icon:
		_put(_picture, start, icon.get_size())
		start += icon.get_width() + gap
	if _note:
		var room: float = size.x - start - padding - gap
		var spare: float = maxf(room - Style.width_of(text, self), room * 0.45)
		var width: float = minf(Style.width_of(note, _note), spare)
		_note.add_theme_color_override(&"font_color", get_theme_color(&"font_disabled_color"))
		_put(_note, size.x - padding - width, Vector2(width, size.y))
		_keep_text_clear(floorf(padding + width + gap))


## Makes the button cut its text short before the note.
func _keep_text_clear(margin: float) -> void:
	var themed: StyleBox = get_parent_control().get_theme_stylebox(&"disabled", &"Button")
	var side: Side = SIDE_LEFT if is_layout_rtl() else SIDE_RIGHT
	if _clearance != [themed, side, margin]:
		_clearance = [themed, side, margin]
		var box: StyleBox = themed.duplicate()
		box.set_content_margin(side, margin)
		add_theme_stylebox_override(&"disabled", box)


## `start` counts from the side where the text begins.
func _put(part: Control, start: float, extent: Vector2) -> void:
	part.offset_left = start
	part.offset_right = start + extent.x
	part.offset_top = roundf((size.y - extent.y) / 2.0)
	part.offset_bottom = part.offset_top + extent.y

@tool
extends "../parts/entry.gd"
## The button of one slot: its picture, three lines of text, and a button to delete it.

const Slot := preload("slot.gd")

var delete_button: Button = Button.new()

var _slot: Slot
var _lines: VBoxContainer = VBoxContainer.new()


func _init(slot: Slot) -> void:
	super()
	_slot = slot
	id = slot.name
	is_place = true
	accessibility_name = ", ".join([slot.heading(), slot.place(), slot.times()])
	if slot.save:
		picture_path = slot.save.thumbnail
	_lines.theme_type_variation = &"WSRFLines"
	_lines.alignment = BoxContainer.ALIGNMENT_CENTER
	_lines.mouse_filter = MOUSE_FILTER_IGNORE
	_add_line(slot.heading(), &"WSRFSmall").self_modulate.a = 0.68
	_add_line(slot.place(), &"WSRFSmall" if slot.failure else &"")
	_add_line(slot.times(), &"WSRFSmall").self_modulate.a = 0.68
	(_lines.get_child(2) as Label).text_direction = TEXT_DIRECTION_LTR
	add_child(_lines)
	delete_button.text = tr("Delete")
	delete_button.theme_type_variation = &"WSRFHint"
	delete_button.visible = not slot.is_empty()
	delete_button.mouse_entered.connect(delete_button.grab_focus)
	add_child(delete_button)


## Call this once the entry has its neighbours. Left and right then go to Delete and back.
func join_delete_button() -> void:
	var across: NodePath = get_path_to(delete_button) if delete_button.visible else ^"."
	focus_neighbor_left = across
	focus_neighbor_right = across
	delete_button.focus_neighbor_left = ^".."
	delete_button.focus_neighbor_right = ^".."
	delete_button.focus_neighbor_top = NodePath("../%s" % focus_neighbor_top)
	delete_button.focus_neighbor_bottom = NodePath("../%s" % focus_neighbor_bottom)


func set_in_view(is_in_view: bool) -> void:
	var comes_into_view: bool = is_in_view and not _is_in_view
	super(is_in_view)
	if comes_into_view:
		_picture.is_locked = false
		var screenshot: Texture2D = _slot.save.get_screenshot() if _slot.save else null
		if screenshot:
			_picture.path = ""
			_picture.texture = screenshot


func arrange() -> void:
	super()
	if not is_inside_tree():
		return
	var padding: float = get_theme_stylebox(&"normal").get_margin(SIDE_LEFT)
	var start: float = padding + icon.get_width() + get_theme_constant(&"h_separation")
	var extent: Vector2 = delete_button.get_combined_minimum_size()
	var end: float = size.x - padding - (extent.x if delete_button.visible else 0.0)
	_put(delete_button, end, extent)
	_put(_lines, start, Vector2(end - start, size.y))
	# The lines lie on the button, so they take its colour and not that of a label.
	var color: Color = get_theme_color(&"font_disabled_color" if disabled else &"font_color")
	for line: Label in _lines.get_children():
		line.add_theme_color_override(&"font_color", color)


func _add_line(line: String, variation: StringName) -> Label:
	var label: Label = Label.new()
	label.text = line
	label.visible = not line.is_empty()
	label.theme_type_variation = variation
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_lines.add_child(label)
	return label

@tool
extends "parts/page.gd"
## The list of a site's actions.

signal action_chosen(action_id: String)

var _texts: PackedStringArray = []

@onready var _banner: Picture = %Banner
@onready var _description: Label = %Description


func show_model(model: WSRFMenuModel) -> void:
	(%Title as Label).text = model.title
	_banner.path = model.thumbnail
	var contents: Array = []
	var has_icons: bool = false
	_texts.clear()
	for action: WSRFMenuAction in model.actions:
		contents.append([action.id, action.label, action.icon, action.description, action.reason])
		has_icons = has_icons or not action.icon.is_empty()
		_texts.append(_details(action))
	if not _begin_list(contents):
		return
	(%Details as Control).visible = _texts.count("") < _texts.size()
	for action: WSRFMenuAction in model.actions:
		var entry: Entry = _add_entry(action.id, action.label, has_icons)
		entry.picture_path = action.icon
		entry.disabled = not action.enabled
		entry.note = action.reason
		entry.focus_neighbor_left = ^"."
		entry.focus_neighbor_right = ^"."
		entry.pressed.connect(action_chosen.emit.bind(action.id))
		entry.focus_entered.connect(_description.set_text.bind(_details(action)))
		_list.add_child(entry)
	_end_list()


func _measure(em: float) -> float:
	var width: float = minf(em * 22.0, size.x - em)
	var list: float = _list.get_combined_minimum_size().y
	_panel.custom_minimum_size.x = width
	_reserve_pictures(Vector2.ONE * em * 1.25)
	_banner.custom_minimum_size.y = roundf(width * 0.3)
	_banner.visible = size.y > em * 24.0 and Picture.can_show(_banner.path)
	# A fixed height, so that the entries stay where they are as the focus moves.
	var lines: int = 1
	for text: String in _texts:
		if "\n" in text or Style.width_of(text, _description) > width - em * 3.6:
			lines = 2
	_description.custom_minimum_size.y = _description.get_line_height() * lines + 1
	return list


## A reason is repeated here if it may not fit beside its entry.
func _details(action: WSRFMenuAction) -> String:
	var is_long: bool = action.label.length() + action.reason.length() > 38
	return action.reason if is_long and action.reason else action.description

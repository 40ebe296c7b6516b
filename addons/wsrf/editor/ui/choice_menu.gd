@tool
extends MenuButton
## A button with a list that is made when it opens.

signal picked(value: String)

const Look := preload("look.gd")


## `choices` returns a dictionary from labels to values, or to such dictionaries for submenus.
func _init(choices: Callable) -> void:
	flat = false
	focus_mode = FOCUS_ALL
	icon = Look.icon("GuiOptionArrow")
	tooltip_text = "Pick from a list"
	_prepare(get_popup())
	about_to_popup.connect(func() -> void: _fill(get_popup(), choices.call()))


## A list of values that are their own labels.
static func plain(values: Array) -> Dictionary:
	var choices := {}
	for value: String in values:
		choices[value] = value
	return choices


func _prepare(menu: PopupMenu) -> void:
	menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	menu.index_pressed.connect(func(at: int) -> void: picked.emit(menu.get_item_metadata(at)))


func _fill(menu: PopupMenu, entries: Dictionary) -> void:
	menu.clear(true)
	for label: String in entries:
		if entries[label] is Dictionary:
			var submenu := PopupMenu.new()
			_prepare(submenu)
			_fill(submenu, entries[label])
			menu.add_submenu_node_item(label, submenu)
		else:
			menu.add_item(label)
			menu.set_item_metadata(-1, entries[label])
	if entries.is_empty():
		menu.add_item("Nothing to pick from")
		menu.set_item_disabled(0, true)

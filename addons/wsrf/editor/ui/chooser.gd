@tool
@abstract
extends ConfirmationDialog
## A dialog with a list to choose from, a few words on the chosen entry, and room for options.

const Nodes := preload("../nodes.gd")
const Look := preload("look.gd")
const WIDTH := 520.0

var _nodes: Array[Node]
var _list := Tree.new()
var _about := Look.hint("", WIDTH)
var _options := VBoxContainer.new()


func _init(action: String, nodes: Array[Node]) -> void:
	_nodes = nodes
	title = "%s: %s" % [action, Nodes.title_of(nodes)]
	ok_button_text = action
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_list.hide_root = true
	_list.hide_folding = true
	_list.custom_minimum_size = Look.scaled(Vector2(WIDTH, 240))
	_list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_list.theme_type_variation = &"TreeSecondary"
	_list.create_item()
	_list.item_selected.connect(_on_selected)
	_list.item_activated.connect(get_ok_button().pressed.emit)
	_about.custom_minimum_size.y = Look.scaled(Vector2(0, 48)).y
	var column := VBoxContainer.new()
	for control: Control in [_list, _about, _options]:
		column.add_child(control)
	add_child(column)
	confirmed.connect(_confirm)


func _ready() -> void:
	_list.grab_focus.call_deferred()


func chosen() -> Variant:
	return _list.get_selected().get_metadata(0)


## Selects the entry with this value.
func choose(value: Variant) -> void:
	var item := _list.get_root().get_next_in_tree()
	while item:
		if item.is_selectable(0) and is_same(item.get_metadata(0), value):
			item.select(0)
		item = item.get_next_in_tree()


func _add_section(name: String) -> TreeItem:
	var section := _list.create_item()
	section.set_text(0, name)
	section.set_selectable(0, false)
	section.set_custom_font(0, EditorInterface.get_editor_theme().get_font("bold", "EditorFonts"))
	return section


func _add_entry(
	section: TreeItem, name: String, about: String, value: Variant, icon: String
) -> void:
	var item := _list.create_item(section)
	item.set_text(0, name)
	item.set_tooltip_text(0, about)
	item.set_metadata(0, value)
	item.set_icon(0, Look.own_icon(icon))


func _on_selected() -> void:
	_about.text = _list.get_selected().get_tooltip_text(0)
	_show_options()


@abstract func _show_options() -> void

@abstract func _confirm() -> void

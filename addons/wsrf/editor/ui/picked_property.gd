@tool
extends EditorProperty
## Edits a text, or a list of texts, with a list to pick from.

const Look := preload("look.gd")
const ChoiceMenu := preload("choice_menu.gd")
const TextPicker := preload("text_picker.gd")

var _choices: Callable
var _picker: TextPicker
var _adder: ChoiceMenu
var _rows := VBoxContainer.new()


func _init(choices: Callable, is_list: bool) -> void:
	_choices = choices
	if is_list:
		_adder = ChoiceMenu.new(_choices_to_add)
		_adder.text = "Add"
		_adder.icon = Look.icon("Add")
		_adder.picked.connect(_add)
		add_child(_adder)
		add_focusable(_adder)
	else:
		_picker = TextPicker.new("", choices)
		_picker.committed.connect(_commit)
		add_child(_picker)
		add_focusable(_picker.line)
	_rows.hide()
	add_child(_rows)


func _update_property() -> void:
	var value: Variant = _value()
	if _picker:
		_picker.line.text = value
		return
	Look.clear(_rows)
	for at: int in value.size():
		_add_row(at, value[at])
	_show_rows()


func _set_read_only(locked: bool) -> void:
	if _picker:
		_picker.line.editable = not locked
		_picker.menu.disabled = locked
	else:
		_adder.disabled = locked


func _value() -> Variant:
	return get_edited_object().get(get_edited_property())


func _choices_to_add() -> Dictionary:
	var choices: Dictionary = _choices.call()
	for value: String in _value():
		choices.erase(value)
	return choices.merged({"Type One…": ""})


func _add_row(at: int, value: String) -> TextPicker:
	var picker := TextPicker.new(value, _choices)
	picker.committed.connect(_replace.bind(at), CONNECT_DEFERRED)
	var remove := Look.button("", "Remove", _replace.bind("", at))
	remove.tooltip_text = "Remove"
	_rows.add_child(Look.row([picker, remove]))
	return picker


func _show_rows() -> void:
	_rows.visible = _rows.get_child_count() > 0
	set_bottom_editor(_rows if _rows.visible else null)


func _add(value: String) -> void:
	if value:
		_replace(value, _value().size())
	else:
		var picker := _add_row(_value().size(), "")
		_show_rows()
		picker.line.edit.call_deferred()


## An empty value removes the entry.
func _replace(value: String, at: int) -> void:
	var list: PackedStringArray = _value()
	var middle: PackedStringArray = [value.strip_edges()] if value.strip_edges() else []
	var changed := list.slice(0, at) + middle + list.slice(mini(at + 1, list.size()))
	if changed != list:
		emit_changed(get_edited_property(), changed)
	elif middle.is_empty():
		update_property()


func _commit(value: String) -> void:
	if value != _value():
		emit_changed(get_edited_property(), value)

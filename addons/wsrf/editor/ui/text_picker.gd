@tool
extends HBoxContainer
## A line of text that can be typed, or picked from a list.

signal committed(value: String)

const ChoiceMenu := preload("choice_menu.gd")

var line := LineEdit.new()
var menu: ChoiceMenu


func _init(value: String, choices: Callable) -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	add_theme_constant_override("separation", 1)
	line.text = value
	line.size_flags_horizontal = SIZE_EXPAND_FILL
	line.editing_toggled.connect(_on_editing_toggled)
	add_child(line)
	menu = ChoiceMenu.new(choices)
	menu.picked.connect(_on_picked)
	add_child(menu)


func _on_editing_toggled(is_editing: bool) -> void:
	if not is_editing:
		committed.emit(line.text)


func _on_picked(value: String) -> void:
	line.text = value
	committed.emit(value)

@tool
extends RefCounted
## Controls in the editor's own style and scale.


static func icon(name: String) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(name, "EditorIcons")


## Null until the addon's icons have been imported.
static func own_icon(name: String) -> Texture2D:
	var path := "res://addons/wsrf/icons/%s.svg" % name
	return load(path) if ResourceLoader.exists(path) else null


static func scaled(size: Vector2) -> Vector2:
	return size * EditorInterface.get_editor_scale()


## Wrapped text, which is never translated: it may hold the user's names.
static func text(words: String, width := 100.0) -> Label:
	var label := Label.new()
	label.text = words
	label.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size = scaled(Vector2(width, 0))
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return label


static func hint(words: String, width := 100.0) -> Label:
	var label := text(words, width)
	label.modulate.a = 0.65
	return label


## One line, as wide as its words.
static func caption(words: String) -> Label:
	var label := Label.new()
	label.text = words
	return label


static func heading(words: String) -> Label:
	var label := caption(words)
	label.theme_type_variation = &"HeaderSmall"
	return label


static func button(words: String, icon_name: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = words
	made.icon = icon(icon_name) if icon_name else null
	made.pressed.connect(action)
	return made


static func check(words: String, ticked: bool, tooltip := "") -> CheckBox:
	var box := CheckBox.new()
	box.text = words
	box.button_pressed = ticked
	box.tooltip_text = tooltip
	return box


static func row(controls: Array[Control]) -> HBoxContainer:
	var box := HBoxContainer.new()
	for control in controls:
		box.add_child(control)
	return box


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		parent.remove_child(child)
		child.queue_free()

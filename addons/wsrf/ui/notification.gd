extends MarginContainer
## A short message at the top of the screen. What follows its first line is set smaller.

const Style := preload("parts/style.gd")

@onready var _text: Label = %Text
@onready var _detail: Label = %Detail


func show_text(text: String) -> void:
	_text.text = text.get_slice("\n", 0)
	_detail.text = text.substr(_text.text.length()).strip_edges()
	_detail.visible = not _detail.text.is_empty()
	resized.connect(_fit)
	theme_changed.connect(_fit, CONNECT_DEFERRED)
	_fit()


func _fit() -> void:
	var em: float = get_theme_default_font_size()
	var room: float = minf(em * 30.0, get_parent_area_size().x - em * 4.5)
	for label: Label in [_text, _detail]:
		label.custom_minimum_size.x = minf(Style.width_of(label.text, label), room)

@tool
extends Control
## Draws a menu as players will get it, at this control's size. Nothing in it runs an action.

const Scenes := preload("parts/scenes.gd")
const Style := preload("parts/style.gd")

var _page: Node


func _init() -> void:
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	clip_contents = true
	resized.connect(_restyle)


func show_model(model: WSRFMenuModel) -> void:
	Scenes.discard(_page)
	_restyle()
	_page = Scenes.make("menu", &"show_model")
	add_child(_page)
	_page.call(&"show_model", model)


func _restyle() -> void:
	# The editor's own theme must not show through where the game's says nothing.
	var look: Theme = Theme.new()
	look.merge_with(ThemeDB.get_default_theme())
	var style: Theme = Style.build(size, Style.themes_of_game(null))
	look.merge_with(style)
	look.default_font = style.default_font if style.has_default_font() else ThemeDB.fallback_font
	look.default_font_size = style.default_font_size
	theme = look

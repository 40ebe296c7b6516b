@tool
extends Control
## Draws a menu as players will get it, at this control's size. Its pages turn, but nothing in it
## runs an action.

const Rules := preload("../rules.gd")
const Scenes := preload("../../ui/parts/scenes.gd")
const Style := preload("../../ui/parts/style.gd")
const Destinations := preload("destinations.gd")

var _site: RestSite
var _page: Node


func _init(site: RestSite) -> void:
	_site = site
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	clip_contents = true
	resized.connect(_restyle)


func _ready() -> void:
	_restyle()
	_show_actions()


func _show_actions() -> void:
	_show("menu", Rules.preview_menu(_site), &"action_chosen", _on_action_chosen)


func _on_action_chosen(id: String) -> void:
	if id == "fast_travel":
		var model := Rules.preview_menu(_site, Destinations.new(_site).list())
		_show("travel", model, &"back_requested", _show_actions)


func _show(kind: String, model: WSRFMenuModel, turned: StringName, turn: Callable) -> void:
	Scenes.discard(_page)
	_page = Scenes.make(kind, &"show_model")
	add_child(_page)
	_page.call(&"show_model", model)
	if _page.has_signal(turned):
		_page.connect(turned, turn)


func _restyle() -> void:
	# The editor's own theme must not show through where the game's says nothing.
	var look: Theme = Theme.new()
	look.merge_with(ThemeDB.get_default_theme())
	var style: Theme = Style.build(size, Style.themes_of_game(null))
	look.merge_with(style)
	look.default_font = style.default_font if style.has_default_font() else ThemeDB.fallback_font
	look.default_font_size = style.default_font_size
	theme = look

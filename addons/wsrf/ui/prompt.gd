extends MarginContainer
## Tells a player which key uses the site, door or drop at which it stands.

const KeyCap := preload("parts/key_cap.gd")
const Style := preload("parts/style.gd")

@onready var _title: Label = %Title
@onready var _icon: TextureRect = %Icon


func show_site(site: RestSite) -> void:
	var verb: String = "Use" if site.get_state() == RestSite.STATE_ACTIVATED else "Activate"
	_show(verb, site.get_title(), site.get_effective_profile().icon)


func show_for(_node: Node, verb: String, title: String) -> void:
	_show(verb, tr(title), null)


func _show(verb: String, title: String, icon: Texture2D) -> void:
	var action: StringName = ProjectSettings.get_setting_with_override(
		&"wsrf/input/interact_action"
	)
	var button: JoyButton = JOY_BUTTON_INVALID if InputMap.has_action(action) else JOY_BUTTON_Y
	(%Key as KeyCap).show_action(action, KEY_E, button)
	(%Verb as Label).text = verb
	_title.text = title
	_title.visible = not title.is_empty()
	_icon.texture = icon
	_icon.visible = _icon.texture != null
	resized.connect(_fit)
	theme_changed.connect(_fit, CONNECT_DEFERRED)
	_fit()


func _fit() -> void:
	var room: float = get_parent_area_size().x * 0.45
	_title.custom_minimum_size.x = minf(Style.width_of(_title.text, _title), room)
	_icon.custom_minimum_size = Vector2.ONE * get_theme_default_font_size() * 1.25

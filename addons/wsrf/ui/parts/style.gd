@tool
## Builds the theme for one size of screen. Whatever the game's themes define wins.
##
## Every length is a multiple of the font size, so that text is drawn sharp at any size.

const Scenes := preload("scenes.gd")

const PAPER: Color = Color(0.075, 0.08, 0.095)
const INK: Color = Color(0.93, 0.92, 0.89)
const ACCENT: Color = Color(0.93, 0.74, 0.42)


## From the weakest to the strongest.
static func themes_of_game(window: Window) -> Array[Theme]:
	var project: Theme = ThemeDB.get_project_theme()
	if Engine.is_editor_hint():
		project = Scenes.load_setting("gui/theme/custom", "Theme")
	var own: Theme = Scenes.load_setting("wsrf/ui/theme", "Theme")
	var themes: Array[Theme] = []
	for theme: Theme in [project, window.theme if window else null, own]:
		if theme:
			themes.append(theme)
	return themes


static func build(room: Vector2, game_themes: Array[Theme]) -> Theme:
	var span: float = minf(room.y, room.x * 0.8)
	var em: int = roundi(maxf(7.0 + span / 60.0, span / 32.5))
	var font: Font = null
	for game: Theme in game_themes:
		em = game.default_font_size if game.has_default_font_size() else em
		font = game.default_font if game.has_default_font() else font

	var theme: Theme = Theme.new()
	_add_look(theme, em)
	for game: Theme in game_themes:
		# Half of our look and half of the game's would be neither.
		for type: String in game.get_stylebox_type_list():
			theme.remove_type(type)
		if game.has_color(&"font_color", &"Label"):
			theme.remove_type(&"WSRFHeading")
	_add_measures(theme, em, room.y < em * 24)
	for game: Theme in game_themes:
		theme.merge_with(game)
	theme.default_font_size = em
	theme.default_font = font
	return theme


## How wide `text` is on one line, in the font of `control`. One that wraps or trims can't tell.
static func width_of(text: String, control: Control) -> float:
	var font_size: int = control.get_theme_font_size(&"font_size")
	var font: Font = control.get_theme_font(&"font")
	return font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x + 2.0


static func _add_look(theme: Theme, em: int) -> void:
	var line: int = maxi(1, roundi(em / 22.0))
	var panel: StyleBoxFlat = _box(PAPER, em * 0.35, Vector2.ZERO)
	panel.set_border_width_all(line)
	panel.border_color = Color(0.25, 0.25, 0.27)
	panel.shadow_color = Color(0, 0, 0, 0.3)
	panel.shadow_size = roundi(em * 0.6)
	theme.set_stylebox(&"panel", &"PanelContainer", panel)

	var padding: Vector2 = Vector2(0.6, 0.3 if em > 12 else 0.1) * em
	var fills: Dictionary[StringName, float] = {
		&"normal": 0.0, &"disabled": 0.0, &"hover": 0.04, &"pressed": 0.12, &"hover_pressed": 0.12
	}
	for state: StringName in fills:
		theme.set_stylebox(state, &"Button", _box(Color(INK, fills[state]), em * 0.2, padding))
	var focus: StyleBoxFlat = _box(Color(ACCENT, 0.13), em * 0.2, padding)
	focus.set_border_width_all(line)
	focus.border_color = Color(ACCENT, 0.8)
	theme.set_stylebox(&"focus", &"Button", focus)
	theme.set_color(&"font_color", &"Button", Color(INK, 0.9))
	theme.set_color(&"font_disabled_color", &"Button", Color(INK, 0.5))
	for state: String in ["hover", "focus", "pressed", "hover_pressed"]:
		theme.set_color("font_%s_color" % state, &"Button", Color.WHITE)
	theme.set_color(&"font_color", &"Label", INK)
	theme.set_color(&"font_color", &"WSRFHeading", ACCENT)

	var rule: StyleBoxLine = StyleBoxLine.new()
	rule.color = Color(INK, 0.14)
	rule.thickness = line
	rule.grow_begin = 0
	rule.grow_end = 0
	theme.set_stylebox(&"separator", &"HSeparator", rule)
	theme.set_constant(&"separation", &"HSeparator", line)

	var bar: Vector2 = Vector2.ONE * maxf(1.0, em * 0.14)
	theme.set_stylebox(&"scroll", &"VScrollBar", _box(Color(INK, 0.06), em, bar))
	for state: StringName in [&"grabber", &"grabber_highlight", &"grabber_pressed"]:
		var grip: Color = Color(INK, 0.35) if state == &"grabber" else ACCENT
		theme.set_stylebox(state, &"VScrollBar", _box(grip, em, Vector2(bar.x, em * 0.7)))
	theme.set_stylebox(&"background", &"ProgressBar", _box(Color(INK, 0.15), em, bar))
	theme.set_stylebox(&"fill", &"ProgressBar", _box(ACCENT, em, bar))


static func _add_measures(theme: Theme, em: int, is_cramped: bool) -> void:
	var small: int = mini(em, maxi(9, roundi(em * 0.75)))
	var font_sizes: Dictionary[StringName, int] = {
		&"WSRFTitle": roundi(em * (1.2 if is_cramped else 1.45)),
		&"WSRFSmall": small,
		&"WSRFKey": small,
		&"WSRFHeading": small,
	}
	for type: StringName in font_sizes:
		theme.set_type_variation(type, &"Label")
		theme.set_font_size(&"font_size", type, font_sizes[type])
		theme.set_constant(&"line_spacing", type, 0)
	theme.set_type_variation(&"WSRFHint", &"Button")
	theme.set_font_size(&"font_size", &"WSRFHint", small)

	var key: StyleBoxFlat = _box(Color(0.3, 0.3, 0.32, 0.45), em * 0.2, Vector2(0.35, 0.04) * em)
	key.set_border_width_all(maxi(1, roundi(em / 22.0)))
	key.border_color = Color(0.5, 0.5, 0.5, 0.7)
	theme.set_stylebox(&"normal", &"WSRFKey", key)

	var heading: StyleBoxFlat = _box(Color.TRANSPARENT, 0, Vector2(0.6, 0.1) * em)
	heading.content_margin_top = 0.0 if is_cramped else em * 0.4
	theme.set_stylebox(&"normal", &"WSRFHeading", heading)

	theme.set_type_variation(&"WSRFSentence", &"Label")
	var sentence: StyleBoxFlat = _box(Color.TRANSPARENT, 0, Vector2(0.6, 0.4) * em)
	theme.set_stylebox(&"normal", &"WSRFSentence", sentence)

	var space: float = em * (0.5 if is_cramped else 1.0)
	var margins: Dictionary[StringName, Vector2] = {
		&"WSRFPageMargin": Vector2(space, space * 0.8),
		&"WSRFPillMargin": Vector2(em * 0.9, space * 0.45),
		&"WSRFTextMargin": Vector2(em * 0.6, 0),
		&"WSRFScreenMargin": Vector2(em, space * 2.0),
	}
	for type: StringName in margins:
		theme.set_type_variation(type, &"MarginContainer")
		for side: String in ["left", "right", "top", "bottom"]:
			var margin: float = margins[type].x if side in ["left", "right"] else margins[type].y
			theme.set_constant("margin_" + side, type, roundi(margin))
	var gaps: Dictionary[StringName, Array] = {
		&"WSRFColumn": [&"VBoxContainer", space * 0.55],
		&"WSRFList": [&"VBoxContainer", space * 0.1],
		&"WSRFLines": [&"VBoxContainer", 0.0],
		&"WSRFRow": [&"HBoxContainer", em * 0.45],
		&"WSRFPanes": [&"HBoxContainer", space],
	}
	for type: StringName in gaps:
		theme.set_type_variation(type, gaps[type][0])
		theme.set_constant(&"separation", type, roundi(gaps[type][1]))
	theme.set_constant(&"h_separation", &"Button", roundi(em * 0.6))
	theme.set_constant(&"scrollbar_h_separation", &"ScrollContainer", roundi(em * 0.3))


static func _box(color: Color, radius: float, padding: Vector2) -> StyleBoxFlat:
	var box: StyleBoxFlat = StyleBoxFlat.new()
	box.bg_color = color
	box.set_corner_radius_all(roundi(radius))
	box.content_margin_left = roundf(padding.x)
	box.content_margin_right = roundf(padding.x)
	box.content_margin_top = roundf(padding.y)
	box.content_margin_bottom = roundf(padding.y)
	return box

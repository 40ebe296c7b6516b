extends CanvasLayer
## The default presenter: the menu, the prompt, notifications and the fade.
##
## It uses only the presenter seam and WSRF's public calls, so a copy of this folder is a fair
## start for a game's own.

const MenuHost := preload("parts/menu_host.gd")
const Notices := preload("parts/notices.gd")
const Status := preload("parts/status.gd")
const Scenes := preload("parts/scenes.gd")
const Style := preload("parts/style.gd")
const KeyCap := preload("parts/key_cap.gd")

var _screen: Control = Control.new()
var _menu: MenuHost = MenuHost.new()
var _status: Status = Status.new()
var _notices: Notices = Notices.new()
var _prompt: Node
var _style_key: Array = []


func _init() -> void:
	layer = 100
	process_mode = PROCESS_MODE_ALWAYS
	add_child(_screen)
	for part: Control in [_menu, _status, _notices]:
		_screen.add_child(part)
	for part: Control in [_screen, _menu, _status, _notices]:
		part.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
		part.mouse_filter = Control.MOUSE_FILTER_IGNORE
	_menu.refused.connect(_notices.show_failure)


func _ready() -> void:
	get_viewport().size_changed.connect(_restyle)
	_restyle()


func _input(event: InputEvent) -> void:
	KeyCap.note_device(event, get_tree())


func _show_menu(model: WSRFMenuModel) -> void:
	_restyle()
	# The last node hears input first, and so can keep it from the game.
	get_parent().move_child.call_deferred(self, -1)
	_menu.open(model)


func _update_menu(model: WSRFMenuModel) -> void:
	_menu.update(model)


func _hide_menu() -> void:
	_menu.close()


func _show_notification(text: String) -> void:
	_restyle()
	_notices.show_text(text)


func _show_prompt(site: RestSite) -> void:
	_open_prompt(&"show_site", [site])


func _show_prompt_for(node: Node, verb: String, title: String) -> void:
	_open_prompt(&"show_for", [node, verb, title])


func _open_prompt(method: StringName, arguments: Array) -> void:
	_hide_prompt()
	_restyle()
	_prompt = Scenes.make("prompt", method)
	_screen.add_child(_prompt)
	_screen.move_child(_prompt, 0)
	_prompt.callv(method, arguments)


func _hide_prompt() -> void:
	Scenes.discard(_prompt)
	_prompt = null


func _fade_out() -> void:
	await _status.fade_out()


func _fade_in() -> void:
	_status.fade_in()


func _set_fade_visible(is_shown: bool) -> void:
	_status.set_fade_visible(is_shown)


func _restyle() -> void:
	var room: Vector2 = get_viewport().get_visible_rect().size
	var themes: Array[Theme] = Style.themes_of_game(get_window())
	if _style_key != [room, themes]:
		_style_key = [room, themes]
		_screen.theme = Style.build(room, themes)

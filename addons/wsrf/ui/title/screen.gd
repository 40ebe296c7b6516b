@tool
@abstract
extends Control
## What the title menu and the slot list share: the theme, the input, and a place in any scene.

## A game was started or continued in this slot. A scene change may free this node before that.
signal game_opened(slot: String)

const KeyCap := preload("../parts/key_cap.gd")
const Navigator := preload("../parts/navigator.gd")
const Page := preload("page.gd")
const Slot := preload("slot.gd")
const Style := preload("../parts/style.gd")
const PAGE: PackedScene = preload("page.tscn")

## This holds the pages. It has the theme, so that the root's own stays the game's to set.
var _screen: Control
var _page: Page
var _navigator: Navigator
var _is_active: bool = false
var _is_opening: bool = false
var _game_focus: WeakRef = weakref(null)
var _game_mouse_mode: Input.MouseMode = Input.MOUSE_MODE_VISIBLE


func _ready() -> void:
	_screen = Control.new()
	_page = PAGE.instantiate()
	_screen.process_mode = PROCESS_MODE_ALWAYS
	_screen.mouse_filter = MOUSE_FILTER_IGNORE
	_screen.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	_screen.add_child(_page)
	# Under a 2D node a control has no size, and moves with the camera. A layer has neither fault.
	var needs_layer: bool = not (get_parent() is Control or get_parent() is CanvasLayer)
	var holder: Node = self
	if needs_layer and not Engine.is_editor_hint():
		holder = CanvasLayer.new()
		add_child(holder, false, INTERNAL_MODE_BACK)
	holder.add_child(_screen, false, INTERNAL_MODE_BACK)
	_restyle()
	_add_parts()
	if Engine.is_editor_hint():
		_refresh()
		return
	_navigator = Navigator.new()
	_screen.add_child(_navigator)
	_navigator.back_requested.connect(_go_back)
	_page.back_requested.connect(_go_back)
	get_viewport().size_changed.connect(_restyle)
	for change: Signal in [visibility_changed, tree_entered]:
		change.connect(_follow_visibility, CONNECT_DEFERRED)
	_follow_visibility()


func _exit_tree() -> void:
	_set_active(false)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED and _is_active:
		_refresh.call_deferred()


func _input(event: InputEvent) -> void:
	KeyCap.note_device(event, get_tree())


## Adds what is shown beside the first page.
@abstract func _add_parts() -> void

## Fills the page anew from the saves.
@abstract func _refresh() -> void

@abstract func _go_back() -> void


func _saves() -> Array[WSRFSaveInfo]:
	return [] as Array[WSRFSaveInfo] if Engine.is_editor_hint() else WSRF.list_saves()


## Makes the request, which starts or continues a game, and returns its ticket. A second choice
## while the first one runs gets null.
func _open(request: Callable) -> WSRFTicket:
	if _is_opening:
		return null
	_is_opening = true
	var ticket: WSRFTicket = request.call()
	# An await would leak its locals, since a game that opens frees this node.
	ticket.completed.connect(_on_opening_ended)
	return ticket


func _on_opening_ended(result: WSRFResult) -> void:
	_is_opening = false
	if result.ok:
		game_opened.emit(WSRF.active_slot)
	elif is_inside_tree():
		_refresh()


func _follow_visibility() -> void:
	_screen.visible = is_visible_in_tree()
	_set_active(is_visible_in_tree())


func _set_active(is_active: bool) -> void:
	if is_active == _is_active:
		return
	_is_active = is_active
	if is_active:
		_game_focus = weakref(get_viewport().gui_get_focus_owner())
		_game_mouse_mode = Input.mouse_mode
		if _hides_mouse():
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		_restyle()
		_refresh()
		_turn_to(_page)
		return
	_navigator.leave_all()
	if _hides_mouse():
		Input.mouse_mode = _game_mouse_mode
	var focus: Control = _game_focus.get_ref()
	if focus and focus.is_visible_in_tree():
		focus.grab_focus()


## Shows the page, and gives it the keys and the pad.
func _turn_to(page: Page) -> void:
	get_viewport().gui_release_focus()
	page.show()
	_navigator.leave_all()
	_navigator.enter(page)


func _hides_mouse() -> bool:
	return _game_mouse_mode not in [Input.MOUSE_MODE_VISIBLE, Input.MOUSE_MODE_CONFINED]


func _restyle() -> void:
	var themes: Array[Theme] = []
	var control: Control = self
	while control:
		if control.theme:
			themes.push_front(control.theme)
		control = control.get_parent_control()
	var room: Vector2 = size if Engine.is_editor_hint() else get_viewport().get_visible_rect().size
	_screen.theme = Style.build(room, Style.themes_of_game(get_window()) + themes)

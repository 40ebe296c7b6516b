extends Control
## The open menu: it pauses the game, frees the mouse, turns pages and carries out choices.

signal refused(result: WSRFResult)

const Navigator := preload("navigator.gd")
const Scenes := preload("scenes.gd")

var _model: WSRFMenuModel
var _actions: Control
var _travel: Control
var _navigator: Navigator = Navigator.new()
var _is_choosing: bool = false
var _has_paused: bool = false
var _mouse_mode: Input.MouseMode
var _game_focus: WeakRef


func _init() -> void:
	add_child(_navigator)
	_navigator.back_requested.connect(_choose.bind(_go_back))
	WSRF.operation_started.connect(_on_operation_started)
	WSRF.operation_completed.connect(_on_operation_completed)


func _exit_tree() -> void:
	close()


func open(model: WSRFMenuModel) -> void:
	close()
	_model = model
	_game_focus = weakref(get_viewport().gui_get_focus_owner())
	get_viewport().gui_release_focus()
	_mouse_mode = Input.mouse_mode
	if _mouse_mode != Input.MOUSE_MODE_CONFINED:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_pause()
	_actions = _add_page("menu", &"action_chosen", _run_action)
	_navigator.enter(_actions)


func update(model: WSRFMenuModel) -> void:
	_model = model
	for page: Control in [_actions, _travel]:
		if page:
			page.call(&"show_model", model)
	if model.wants_destination and not _travel:
		_travel = _add_page("travel", &"destination_chosen", _travel_to)
		_navigator.enter(_travel)
		_actions.hide()


func close() -> void:
	if not _model:
		return
	_model = null
	_navigator.leave_all()
	Scenes.discard(_actions)
	Scenes.discard(_travel)
	_actions = null
	_travel = null
	_unpause()
	Input.mouse_mode = _mouse_mode
	var focus: Control = _game_focus.get_ref()
	if focus and focus.is_visible_in_tree():
		focus.grab_focus()


func _add_page(kind: String, chosen: StringName, choice: Callable) -> Control:
	var page: Control = Scenes.make(kind, &"show_model")
	add_child(page)
	if page.has_signal(chosen):
		page.connect(chosen, func(id: String) -> void: _choose(choice.bind(id)))
	if page.has_signal(&"back_requested"):
		page.connect(&"back_requested", _choose.bind(_go_back))
	page.call(&"show_model", _model)
	return page


## A choice may unpause the game, which must not then see the press as its own jump or shot.
func _choose(choice: Callable) -> void:
	if _is_choosing:
		return
	var page: Control = _actions
	_is_choosing = true
	await _navigator.press_is_spent()
	_is_choosing = false
	if is_instance_valid(page) and page == _actions:
		choice.call()


func _run_action(id: String) -> void:
	_report(WSRF.run_action(_model.site_id, id, _model.player_index))


func _travel_to(site_id: String) -> void:
	var ticket: WSRFTicket = WSRF.fast_travel(site_id, _model.player_index)
	_report(ticket)
	if ticket.accepted:
		WSRF.close_menu()


func _go_back() -> void:
	if not _travel:
		WSRF.close_menu()
		return
	Scenes.discard(_travel)
	_travel = null
	_actions.show()
	_navigator.leave()


func _report(ticket: WSRFTicket) -> void:
	if not ticket.accepted and not ticket.result.ok:
		refused.emit(ticket.result)


func _pause() -> void:
	if ProjectSettings.get_setting_with_override(&"wsrf/ui/pause_game") and not get_tree().paused:
		_has_paused = true
		get_tree().paused = true


func _unpause() -> void:
	if _has_paused:
		_has_paused = false
		get_tree().paused = false


# A rest that leaves the menu open still runs in an unpaused game.
func _on_operation_started(ticket: WSRFTicket) -> void:
	if ticket.kind == "rest":
		_unpause()


func _on_operation_completed(result: WSRFResult) -> void:
	if _model and result.kind == "rest":
		_pause()

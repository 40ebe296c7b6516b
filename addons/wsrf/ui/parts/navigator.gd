extends Node
## Keyboard and gamepad for any page of buttons, and a focus that is never lost.
##
## Godot's own input map can't press or cancel with a pad, and repeats no held direction on one.

signal back_requested

const REPEAT_DELAY: float = 0.4
const REPEAT_INTERVAL: float = 0.07
const LEAP: int = 8
## Each move as its side and its number of steps.
const MOVES: Dictionary[StringName, Vector2i] = {
	&"ui_up": Vector2i(SIDE_TOP, 1),
	&"ui_down": Vector2i(SIDE_BOTTOM, 1),
	&"ui_left": Vector2i(SIDE_LEFT, 1),
	&"ui_right": Vector2i(SIDE_RIGHT, 1),
	&"ui_page_up": Vector2i(SIDE_TOP, LEAP),
	&"ui_page_down": Vector2i(SIDE_BOTTOM, LEAP),
	&"ui_focus_prev": Vector2i(SIDE_TOP, 1),
	&"ui_focus_next": Vector2i(SIDE_BOTTOM, 1),
}
## For the buttons to which the input map gives no meaning in a menu.
const PAD: Dictionary[JoyButton, StringName] = {
	JOY_BUTTON_A: &"ui_accept",
	JOY_BUTTON_B: &"ui_cancel",
	JOY_BUTTON_LEFT_SHOULDER: &"ui_page_up",
	JOY_BUTTON_RIGHT_SHOULDER: &"ui_page_down",
}

var _pages: Array[Control] = []
## Where the focus last was on each page.
var _places: Array[WeakRef] = []
var _held: StringName
var _held_by: InputEvent
var _until_repeat: float
var _last_tick: int
var _press_frames: Vector2i = Vector2i(-1, -1)


func _ready() -> void:
	leave_all()


func _process(_delta: float) -> void:
	# Real time, since a game may stop its own while a menu is open.
	var elapsed: float = minf((Time.get_ticks_msec() - _last_tick) / 1000.0, 0.05)
	_last_tick = Time.get_ticks_msec()
	if _keep_focus() and MOVES.has(_held):
		_until_repeat -= elapsed
		if _until_repeat <= 0.0:
			_until_repeat = REPEAT_INTERVAL
			_move(MOVES[_held], false)


func _input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		_press_frames = Vector2i(Engine.get_process_frames(), Engine.get_physics_frames())
	var action: StringName = _meaning(event)
	if not _keep_focus():
		_held = &""
	elif _ends_hold(event, action):
		_release()
	elif action and (action == &"ui_cancel" or _focus() is BaseButton or not _focus()):
		get_viewport().set_input_as_handled()
		if action != _held and not event.is_echo():
			_press(action, event)


func enter(page: Control) -> void:
	_pages.append(page)
	_places.append(weakref(null))
	_held = &""
	set_process(true)
	set_process_input(true)
	# Not at once: the key that opened the page may still be on its way to the focused button.
	_keep_focus.call_deferred()


func leave() -> void:
	_pages.pop_back()
	_places.pop_back()
	_keep_focus()


func leave_all() -> void:
	_pages.clear()
	_places.clear()
	set_process(false)
	set_process_input(false)


## Returns once `Input.is_action_just_pressed` no longer tells of the last press.
func press_is_spent() -> void:
	while (
		Engine.get_process_frames() <= _press_frames.x
		or Engine.get_physics_frames() <= _press_frames.y
	):
		await get_tree().process_frame


## What the event asks for, if it is a press.
func _meaning(event: InputEvent) -> StringName:
	for action: StringName in [&"ui_cancel", &"ui_accept"] + MOVES.keys():
		if InputMap.has_action(action) and event.is_action_pressed(action, true):
			return action
	if event is InputEventJoypadButton and event.is_pressed():
		return PAD.get((event as InputEventJoypadButton).button_index, &"")
	if event is InputEventMouseButton and event.is_pressed():
		if (event as InputEventMouseButton).button_index == MOUSE_BUTTON_RIGHT:
			return &"ui_cancel"
	return &""


func _ends_hold(event: InputEvent, action: StringName) -> bool:
	if not _held or action or event.get_class() != _held_by.get_class():
		return false
	for identity: StringName in [&"keycode", &"button_index", &"axis", &"action", &"device"]:
		if event.get(identity) != _held_by.get(identity):
			return false
	return true


func _press(action: StringName, event: InputEvent) -> void:
	_held = action
	_held_by = event.duplicate()
	_until_repeat = REPEAT_DELAY
	if MOVES.has(action):
		_move(MOVES[action], true)


# On release, so that no part of a press is left for the game once the menu has closed.
func _release() -> void:
	var action: StringName = _held
	var button: BaseButton = _focus() as BaseButton
	_held = &""
	get_viewport().set_input_as_handled()
	if action == &"ui_cancel":
		back_requested.emit()
	elif action == &"ui_accept" and button and not button.disabled:
		if button.toggle_mode:
			button.button_pressed = not button.button_pressed
		button.pressed.emit()


## Only a fresh single step goes round from one end of a list to the other.
func _move(move: Vector2i, is_fresh: bool) -> void:
	var place: Control = _focus()
	for _step: int in move.y if place else 0:
		var next: Control = place.find_valid_focus_neighbor(move.x as Side)
		if not next or not _pages[-1].is_ancestor_of(next):
			break
		var rises: bool = next.global_position.y < place.global_position.y
		var wraps: bool = move.x == (SIDE_BOTTOM if rises else SIDE_TOP)
		if wraps and not (is_fresh and move.y == 1):
			break
		place = next
	if place:
		place.grab_focus()


## False while the focus is the game's, as in a window that it opened for one of its actions.
func _keep_focus() -> bool:
	if _pages.is_empty():
		return false
	var focus: Control = _focus()
	if focus:
		var is_ours: bool = _pages[-1].is_ancestor_of(focus)
		if is_ours:
			_places[-1] = weakref(focus)
		return is_ours
	var place: Control = _places[-1].get_ref()
	if not place or not place.is_visible_in_tree():
		place = _first_stop(_pages[-1])
	if place:
		place.grab_focus()
	return true


func _first_stop(page: Control) -> Control:
	var first: Control = null
	for control: Control in page.find_children("*", "Control", true, false):
		# A button on a button, such as a slot's Delete, is no place to begin.
		if control.get_parent() is BaseButton:
			continue
		if control.focus_mode == Control.FOCUS_ALL and control.is_visible_in_tree():
			if not control.get(&"disabled"):
				return control
			first = first if first else control
	return first


func _focus() -> Control:
	return get_viewport().gui_get_focus_owner()

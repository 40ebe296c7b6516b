@tool
extends Label
## Shows the key or pad button of an input action, for the device that the player last used.

const GROUP: StringName = &"wsrf_key_caps"
## Pads name their four face buttons differently, so these are drawn by their place.
const FACES: Dictionary[JoyButton, Vector2] = {
	JOY_BUTTON_A: Vector2.DOWN,
	JOY_BUTTON_B: Vector2.RIGHT,
	JOY_BUTTON_X: Vector2.LEFT,
	JOY_BUTTON_Y: Vector2.UP,
}
const BUTTON_NAMES: Dictionary[JoyButton, String] = {
	JOY_BUTTON_BACK: "Select",
	JOY_BUTTON_START: "Start",
	JOY_BUTTON_LEFT_STICK: "L3",
	JOY_BUTTON_RIGHT_STICK: "R3",
	JOY_BUTTON_LEFT_SHOULDER: "L1",
	JOY_BUTTON_RIGHT_SHOULDER: "R1",
	JOY_BUTTON_DPAD_UP: "D-pad Up",
	JOY_BUTTON_DPAD_DOWN: "D-pad Down",
	JOY_BUTTON_DPAD_LEFT: "D-pad Left",
	JOY_BUTTON_DPAD_RIGHT: "D-pad Right",
}
const AXIS_NAMES: Dictionary[JoyAxis, String] = {
	JOY_AXIS_TRIGGER_LEFT: "L2", JOY_AXIS_TRIGGER_RIGHT: "R2"
}

static var _uses_pad: bool = not Input.get_connected_joypads().is_empty()

var _key: InputEvent
var _pad: InputEvent
var _face: Vector2 = Vector2.ZERO


static func note_device(event: InputEvent, tree: SceneTree) -> void:
	if event.is_pressed() and event is not InputEventAction and _uses_pad != _is_pad(event):
		_uses_pad = not _uses_pad
		tree.call_group(GROUP, &"_refresh")


## `button` serves where the action has none. With `JOY_BUTTON_INVALID`, the key is shown instead.
func show_action(action: StringName, key: Key, button: JoyButton) -> void:
	_key = null
	_pad = null
	if InputMap.has_action(action):
		for event: InputEvent in InputMap.action_get_events(action):
			_pad = event if _is_pad(event) and not _pad else _pad
			_key = event if not _is_pad(event) and not _key else _key
	else:
		_key = InputEventKey.new()
		_key.set(&"keycode", key)
	if not _pad and button != JOY_BUTTON_INVALID:
		_pad = InputEventJoypadButton.new()
		_pad.set(&"button_index", button)
	add_to_group(GROUP)
	_refresh()


func _draw() -> void:
	if _face == Vector2.ZERO:
		return
	var ink: Color = get_theme_color(&"font_color")
	for place: Vector2 in FACES.values():
		var color: Color = ink if place == _face else Color(ink, 0.3)
		draw_circle(size / 2.0 + place * size.y * 0.23, size.y * 0.11, color, true, -1.0, true)


func _refresh() -> void:
	var event: InputEvent = _pad if _pad and (_uses_pad or not _key) else _key
	visible = event != null
	_face = Vector2.ZERO
	if event is InputEventJoypadButton:
		var button: JoyButton = (event as InputEventJoypadButton).button_index
		_face = FACES.get(button, Vector2.ZERO)
		text = "   " if FACES.has(button) else BUTTON_NAMES.get(button, str(button))
	elif event is InputEventJoypadMotion:
		text = AXIS_NAMES.get((event as InputEventJoypadMotion).axis, "Stick")
	elif event is InputEventKey:
		text = _name_of(event as InputEventKey).replace("Escape", "Esc")
	elif event:
		text = event.as_text()
	queue_redraw()


static func _name_of(key: InputEventKey) -> String:
	if key.keycode != KEY_NONE:
		return key.as_text_keycode()
	if key.physical_keycode == KEY_NONE:
		return key.as_text_key_label()
	var code: Key = key.physical_keycode
	# What is printed on that key in the player's layout, where the system can tell.
	if OS.has_feature("pc") and DisplayServer.get_name() != "headless":
		code = DisplayServer.keyboard_get_keycode_from_physical(code)
	return OS.get_keycode_string((code | key.get_modifiers_mask()) as Key)


static func _is_pad(event: InputEvent) -> bool:
	return event is InputEventJoypadButton or event is InputEventJoypadMotion

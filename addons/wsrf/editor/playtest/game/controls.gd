extends RefCounted
## Presses the game's keys, and measures how the player answers.

const Patterns := preload("../../setup/patterns.gd")
const Stage := preload("stage.gd")

const MOVES := "(?i)left|right|up|down|forward|back|jump|move|walk|north|south|east|west|thrust"
const NO_MOVES := "(?i)camera|look|aim|zoom|menu|pick|pause|quit|^ui_(?!(left|right|up|down)$)"
const INTERACTS := "(?i)^(player_|p1_)?(interact|use|activate|open|action|pick_?up)$"
## For a game that asks for keys, and has no actions.
const KEYS: Array[Key] = [KEY_W, KEY_A, KEY_S, KEY_D]
const PRESS_FRAMES := 15


## The actions and keys that may move the player.
static func candidates() -> Array:
	var moves := func(action: String) -> bool:
		return Patterns.matches(MOVES, action) and not Patterns.matches(NO_MOVES, action)
	var actions := Array(InputMap.get_actions()).filter(moves)
	var is_own := func(action: String) -> bool: return not action.begins_with("ui_")
	var own := actions.filter(is_own)
	if own:
		return own
	# The game's names are in another language, or it uses Godot's.
	for action in InputMap.get_actions():
		if is_own.call(action) and _keys_of(action).any(KEYS.has):
			own.append(action)
	return own if own else actions + KEYS


## For each input, how far it takes the player from where it would be without any.
static func answers(stage: Stage, inputs: Array) -> Dictionary:
	var found := {}
	var idle: Variant = await _try(stage, null)
	for input: Variant in inputs if idle != null else []:
		var end: Variant = await _try(stage, input)
		found[input] = end.distance_to(idle) if end != null else 0.0
	await stage.go_home()
	return found


static func interact(stage: Stage) -> void:
	var own: String = ProjectSettings.get_setting("wsrf/input/interact_action")
	for action in InputMap.get_actions():
		if action == own or Patterns.matches(INTERACTS, action):
			await _hold(stage, action, 2)
			await stage.frames(2)
			WSRF.close_menu()
			return


static func name_of(input: Variant) -> String:
	return OS.get_keycode_string(input) if input is int else input


static func _try(stage: Stage, input: Variant) -> Variant:
	await stage.go_home()
	await stage.frames(5)
	await _hold(stage, input, PRESS_FRAMES)
	return WSRF.get_player().get("global_position") if WSRF.get_player() else null


static func _hold(stage: Stage, input: Variant, frames: int) -> void:
	_send(input, true)
	await stage.frames(frames)
	_send(input, false)


static func _send(input: Variant, is_pressed: bool) -> void:
	if input is int:
		var key := InputEventKey.new()
		key.keycode = input
		key.physical_keycode = input
		key.pressed = is_pressed
		Input.parse_input_event(key)
	elif input:
		var action := InputEventAction.new()
		action.action = input
		action.pressed = is_pressed
		Input.parse_input_event(action)


static func _keys_of(action: StringName) -> Array:
	var keys := []
	for event in InputMap.action_get_events(action):
		if event is InputEventKey:
			keys.append(event.physical_keycode if event.physical_keycode else event.keycode)
	return keys

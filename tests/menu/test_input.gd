# needs: display
extends "res://menu/fixture.gd"
## The default menu, by real input events and with an untouched input map.

const KEYBOARD := {use = KEY_E, accept = KEY_ENTER, back = KEY_ESCAPE, up = KEY_UP, down = KEY_DOWN}
const GAMEPAD := {
	use = JOY_BUTTON_Y,
	accept = JOY_BUTTON_A,
	back = JOY_BUTTON_B,
	up = JOY_BUTTON_DPAD_UP,
	down = JOY_BUTTON_DPAD_DOWN,
}


class Game:
	extends Node
	var heard := []

	func _input(event):
		if event is InputEventKey:
			heard.append(event.as_text())

	func _process(_delta):
		_poll()

	func _physics_process(_delta):
		_poll()

	func _poll():
		for name in ["ui_accept", "ui_cancel"]:
			if Input.is_action_just_pressed(name):
				heard.append(name)


func before_each():
	super()
	# The window is for the mouse. Drawing it in software would only be slow.
	RenderingServer.render_loop_enabled = false


func after_each():
	WSRF.close_menu()
	WSRF.remove_tag("Tired")
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func play_through(press: Callable, buttons: Dictionary):
	await open_camp()
	for place in [Vector2(1000, 0), Vector2.ZERO]:
		await walk_to(place)
		assert_has(on_screen(), "Activate")
		await press.call(buttons.use)
	assert_has(on_screen(), "Camp activated")
	assert_has(on_screen(), "Use")
	await press.call(buttons.use)
	assert_eq([focused(), get_tree().paused], ["Rest", true])
	await press.call(buttons.accept)
	assert_eq([done[-1], WSRF.is_menu_open()], ["rest", false])
	for button in [buttons.use, buttons.down, buttons.accept]:
		await press.call(button)
	assert_eq(focused(), "Tower")
	await press.call(buttons.back)
	assert_eq(focused(), "Fast Travel")
	await press.call(buttons.accept)
	await press.call(buttons.accept)
	assert_eq([done[-1], player.position], ["travel", Vector2(1000, 0)])
	await physics_frames(4)
	await press.call(buttons.use)
	await press.call(buttons.up)
	assert_eq(focused(), "Leave")
	await press.call(buttons.accept)
	assert_eq([WSRF.is_menu_open(), get_tree().paused], [false, false])
	await press.call(buttons.use)
	assert_true(WSRF.is_menu_open())
	await press.call(buttons.back)
	assert_false(WSRF.is_menu_open())


func test_the_whole_flow_by_keyboard():
	await play_through(key, KEYBOARD)


func test_the_whole_flow_by_gamepad():
	await play_through(pad, GAMEPAD)


func test_the_menu_by_mouse():
	await open_lit_camp()
	var ways := {
		rest = ["Rest"],
		action = ["Fast Travel", "Back", "Leave"],
		travel = ["Fast Travel", "Tower"],
		nothing = ["Close"],
	}
	for kind in ways:
		done.assign(["nothing"])
		WSRF.open_menu(camp)
		await frames(3)
		for text in ways[kind]:
			await click(on_screen()[text])
		assert_eq([StringName(done[-1]), WSRF.is_menu_open()], [kind, false])
	WSRF.open_menu(camp)
	await click(Vector2(5, 5), MOUSE_BUTTON_RIGHT)
	assert_false(WSRF.is_menu_open())


func test_a_pad_reaches_and_presses_every_entry_but_a_disabled_one():
	await open_lit_camp()
	camp.actions.clear()
	var wanted := []
	for at in 12:
		var values := {order = at, closes_menu = false, required_tags = "No" if at == 3 else ""}
		camp.actions.append(action("deed_%d" % at, values))
		wanted += [] if at == 3 else ["deed_%d" % at]
	var pressed := []
	WSRF.action_requested.connect(func(id, _site, _index): pressed.append(id))
	await pad(JOY_BUTTON_Y)
	assert_has(on_screen(), "Not available yet")
	for _at in 12:
		await pad(JOY_BUTTON_A)
		for tilt in [0.6, 0.8, 0.0]:
			await stick(tilt)
	assert_eq([pressed, focused()], [wanted, "Deed 0"])
	await pad(JOY_BUTTON_RIGHT_SHOULDER)
	assert_eq(focused(), "Deed 8")
	await send(pad_event(JOY_BUTTON_DPAD_DOWN, true))
	await until(func(): return focused() == "Deed 11")
	await send(pad_event(JOY_BUTTON_DPAD_DOWN, false))


func test_a_captured_mouse_is_freed_and_given_back():
	await open_lit_camp()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	await key(KEY_E)
	assert_eq(Input.mouse_mode, Input.MOUSE_MODE_VISIBLE)
	await key(KEY_ESCAPE)
	assert_eq(Input.mouse_mode, Input.MOUSE_MODE_CAPTURED)


func test_focus_is_never_lost():
	await open_lit_camp()
	var hud: Button = add(Button.new())
	hud.text = "HUD"
	hud.position = Vector2(0, 450)
	hud.grab_focus()
	await key(KEY_E)
	await click(Vector2(5, 455))
	await pad(JOY_BUTTON_DPAD_DOWN)
	assert_eq(focused(), "Fast Travel")
	get_viewport().gui_release_focus()
	for code in [KEY_LEFT, KEY_RIGHT, KEY_TAB, KEY_TAB, KEY_TAB]:
		await key(code)
	assert_eq(focused(), "Fast Travel")
	camp.actions[0].blocked_tags = "Tired"
	WSRF.add_tag("Tired")
	await frames(3)
	assert_eq([focused(), on_screen()["Rest"].disabled], ["Fast Travel", true])
	await key(KEY_ESCAPE)
	assert_eq(focused(), "HUD")


func test_a_window_of_the_games_may_take_the_focus():
	await open_lit_camp()
	await key(KEY_E)
	var field: LineEdit = add(LineEdit.new())
	field.grab_focus()
	await key(KEY_ENTER)
	assert_eq([field.has_focus(), "rest" in done], [true, false])
	field.free()
	await frames(2)
	assert_eq(focused(), "Rest")


func test_the_key_that_opens_it_presses_nothing():
	InputMap.add_action("interact")
	InputMap.action_add_event("interact", key_event(KEY_ENTER, true))
	await open_lit_camp()
	for event in [[true], [true, true], [true, true], [false]]:
		await send(key_event.bindv(event).call(KEY_ENTER))
	await settle()
	assert_eq([WSRF.is_menu_open(), "rest" in done], [true, false])
	await key(KEY_UP)
	await key(KEY_ENTER)
	assert_false(WSRF.is_menu_open(), "and Leave does not open it again")


func test_the_press_that_closes_it_does_not_reach_the_game():
	await open_lit_camp()
	var game: Game = add(Game.new())
	for code in [KEY_ESCAPE, KEY_SPACE]:
		WSRF.open_menu(camp)
		await frames(2)
		Input.parse_input_event(key_event(code, true))
		await send(key_event(code, false))
		await settle()
		assert_eq([WSRF.is_menu_open(), game.heard], [false, []])
	await key(KEY_SPACE)
	assert_has(game.heard, "ui_accept")


func test_the_pause_is_put_back_as_it_was_and_before_a_rest():
	await open_lit_camp()
	get_tree().paused = true
	WSRF.open_menu(camp)
	await key(KEY_ESCAPE)
	assert_eq([WSRF.is_menu_open(), get_tree().paused], [false, true])
	get_tree().paused = false
	var paused := []
	WSRF.rest_started.connect(func(_ticket): paused.append(get_tree().paused))
	for closes in [true, false]:
		camp.actions[0].closes_menu = closes
		await key(KEY_E)
		await key(KEY_ENTER)
		assert_eq(get_tree().paused, not closes)
	assert_eq(paused, [false, false])
	WSRF.close_menu()
	ProjectSettings.set_setting("wsrf/ui/pause_game", false)
	await key(KEY_E)
	assert_eq([WSRF.is_menu_open(), get_tree().paused], [true, false])


func test_it_works_while_time_stands_still():
	await open_lit_camp()
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.05)
	Engine.time_scale = 0.0
	await key(KEY_E)
	await key(KEY_ENTER)
	assert_eq(done[-1], "rest")

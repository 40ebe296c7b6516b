# needs: display
extends "res://menu/fixture.gd"
## A save's picture shows the game, and nothing of WSRF's own.

var _backdrop := ColorRect.new()


func before_each():
	super()
	ProjectSettings.set_setting("wsrf/save/screenshots", true)
	await open_lit_camp()
	_backdrop.color = Color.DARK_GREEN
	_backdrop.size = Vector2(9999, 9999)
	add(_backdrop)
	await frames(2)


func assert_shows_only(color: Color, slot := "quick"):
	var info = Array(WSRF.list_saves()).filter(func(save): return save.slot == slot)[0]
	var image: Image = info.get_screenshot().get_image()
	assert_eq(image.get_size(), Vector2i(480, 270))
	var worst := 0.0
	for y in range(0, 270, 3):
		for x in range(0, 480, 3):
			var gap := image.get_pixel(x, y) - color
			worst = maxf(worst, Vector3(gap.r, gap.g, gap.b).length())
	assert_near(worst, 0.0, 0.05)


func test_the_menu_is_left_out_and_stays_as_it_was():
	await key(KEY_E)
	await key(KEY_DOWN)
	var focus := focused()
	await WSRF.quick_save().wait()
	assert_shows_only(Color.DARK_GREEN)
	assert_eq(focused(), focus)
	await RenderingServer.frame_post_draw
	var middle := get_viewport().get_texture().get_image().get_pixel(800, 450)
	assert_true(middle.g < 0.25, "the menu is still drawn")
	WSRF.close_menu()


func test_the_fade_is_left_out_and_the_picture_is_of_that_moment():
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.1)
	WSRF.rest_effects_requested.connect(func(_ticket): _backdrop.modulate = Color(1, 0.5, 1))
	await camp.rest().wait()
	assert_shows_only(Color.DARK_GREEN * Color(1, 0.5, 1))


func test_a_kept_copy_has_its_own_picture():
	await WSRF.quick_save().wait()
	await WSRF.new_game().wait()
	_backdrop.color = Color.MAROON
	await frames(2)
	await WSRF.quick_save().wait()
	assert_shows_only(Color.MAROON)
	assert_shows_only(Color.DARK_GREEN, WSRF.list_saves()[1].slot)


func test_an_autosave_shows_the_game_and_draws_no_extra_frame():
	var corner := ColorRect.new()
	corner.color = Color.RED
	corner.size = Vector2(100, 100)
	add(corner)
	await _clear_the_screen()
	var draws := [Engine.get_frames_drawn()]
	var count := func(): draws[0] += 1
	RenderingServer.frame_post_draw.connect(count)
	await _autosave()
	await frames(1)
	RenderingServer.frame_post_draw.disconnect(count)
	assert_eq(
		draws[0], Engine.get_frames_drawn(), "the engine counts only the frames that it shows"
	)
	var image: Image = WSRF.list_saves()[0].get_screenshot().get_image()
	assert_eq(image.get_size(), Vector2i(480, 270))
	_assert_color(image.get_pixel(400, 200), Color.DARK_GREEN)
	_assert_color(image.get_pixel(10, 10), Color.RED)


func test_an_autosave_does_not_wait_for_a_game_that_draws_nothing():
	await _clear_the_screen()
	RenderingServer.render_loop_enabled = false
	await _autosave()
	RenderingServer.render_loop_enabled = true
	assert_shows_only(Color.DARK_GREEN)


func test_an_autosave_under_the_menu_keeps_the_last_picture():
	await WSRF.quick_save().wait()
	await key(KEY_E)
	_backdrop.color = Color.MAROON
	await _autosave()
	assert_shows_only(Color.DARK_GREEN)
	WSRF.close_menu()


func test_an_autosave_under_a_message_does_not_keep_the_picture_of_another_scene():
	await WSRF.quick_save().wait()
	level = await open_scene("res://runner/empty.tscn")
	var backdrop := ColorRect.new()
	backdrop.color = Color.MAROON
	backdrop.size = Vector2(9999, 9999)
	add(backdrop)
	await _autosave()
	assert_shows_only(Color.MAROON)


## Takes away the prompt, the last message and the mark of the last save.
func _clear_the_screen():
	await walk_to(Vector2(500, 0))
	for part in get_tree().root.find_children("*", "", true, false):
		if part.name == "SavingMark" or part.scene_file_path.ends_with("notification.tscn"):
			part.hide()
	await frames(1)


func _autosave():
	ProjectSettings.set_setting("wsrf/save/autosave", WSRF.AUTOSAVE_CONSUMED)
	var coin := Node.new()
	var state := StateComponent.new()
	state.behavior_preset = StateComponent.PRESET_UNIQUE_PICKUP
	state.origin = StateComponent.ORIGIN_PLACED
	coin.name = "Coin"
	coin.add_child(state)
	level.add_child(coin)
	await frames(2)
	state.mark_consumed()
	var result = await WSRF.save_completed
	assert_true(result.ok, result.message)


func _assert_color(actual: Color, expected: Color):
	var gap := actual - expected
	assert_near(Vector3(gap.r, gap.g, gap.b).length(), 0.0, 0.05)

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


func test_an_autosave_has_the_same_picture_and_draws_no_extra_frame():
	_paint_a_scene()
	await walk_to(Vector2(5000, 5000))
	await WSRF.quick_save().wait()
	var drawn: Image = WSRF.list_saves()[0].get_screenshot().get_image()
	_backdrop.modulate = Color(1, 0.5, 1)
	await _until_nothing_shows()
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
	assert_eq(image.get_size(), drawn.get_size())
	_assert_color(image.get_pixel(400, 200), Color.DARK_GREEN * Color(1, 0.5, 1))
	_assert_color(image.get_pixel(10, 10), Color.RED)
	for x in range(100, 150):
		_assert_color(image.get_pixel(x, 30), drawn.get_pixel(x, 30), 0.2)


func test_an_autosave_does_not_wait_for_a_game_that_draws_nothing():
	await walk_to(Vector2(5000, 5000))
	await _until_nothing_shows()
	RenderingServer.render_loop_enabled = false
	await _autosave()
	RenderingServer.render_loop_enabled = true
	assert_shows_only(Color.DARK_GREEN)


func test_an_autosave_leaves_out_the_menu_and_draws_for_that_only_once():
	await key(KEY_E)
	await _autosave()
	assert_shows_only(Color.DARK_GREEN)
	_backdrop.color = Color.MAROON
	await _autosave()
	assert_shows_only(Color.DARK_GREEN)
	WSRF.close_menu()


## Makes the top left corner red, and puts thin stripes beside it, which must blend into grey.
func _paint_a_scene():
	var stripes := Image.create_empty(300, 1, false, Image.FORMAT_RGB8)
	for x in range(0, 300, 2):
		stripes.set_pixel(x, 0, Color.WHITE)
	var canvas := Node2D.new()
	var texture := ImageTexture.create_from_image(stripes)
	var paint := func():
		canvas.draw_rect(Rect2(0, 0, 100, 100), Color.RED)
		canvas.draw_texture_rect(texture, Rect2(150, 0, 300, 150), false)
	canvas.draw.connect(paint)
	add(canvas)


func _until_nothing_shows():
	var labels := func(): return get_tree().root.find_children("*", "Label", true, false)
	await until(func(): return not labels.call().any(func(it): return it.is_visible_in_tree()))


func _autosave():
	ProjectSettings.set_setting("wsrf/save/autosave_seconds", 0.1)
	var result = await WSRF.save_completed
	ProjectSettings.set_setting("wsrf/save/autosave_seconds", 0.0)
	assert_true(result.ok, result.message)


func _assert_color(actual: Color, expected: Color, tolerance := 0.05):
	var gap := actual - expected
	assert_near(Vector3(gap.r, gap.g, gap.b).length(), 0.0, tolerance)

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

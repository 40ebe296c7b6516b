extends WSRFTest

# needs: display


func test_draws():
	var square: ColorRect = add(ColorRect.new())
	square.color = Color.RED
	square.size = Vector2(50, 50)
	await frames(3)
	assert_eq(get_viewport().get_texture().get_image().get_pixel(5, 5), Color.RED)

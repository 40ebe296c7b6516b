extends "test_surroundings.gd"


func _init():
	flat = true


func test_a_camera_is_snapped_within_the_limits_of_the_new_room():
	var source := """
		func _ready():
			body_entered.connect(limit.unbind(1))
		func limit():
			get_viewport().get_camera_2d().limit_left = position.x - 1500
			get_viewport().get_camera_2d().limit_right = position.x + 1500
	"""
	var rooms := [0, 100].map(func(x): return make("Area", "Room", x, 2, [box(90, 3.5)]))
	var smooth := {position_smoothing_enabled = true, limit_smoothed = true}
	var eye := with(make("Camera", "Eye"), smooth)
	await begin_with(hero("", {}, [eye]), {}, rooms.map(scripted.bind(source)))
	await go(100)
	await physics_frames(60)
	await ends(WSRF.respawn())
	assert_true(is_on_screen(me()))

extends "res://menu/fixture.gd"


func write_level(site_scene: String) -> String:
	var type := "Node2D" if site_scene == SITE_2D else "Node3D"
	var text := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n'
	text = text % site_scene + '[node name="Level" type="%s"]\n' % type
	text += '[node name="Player" type="%s" parent="." groups=["player"]]\n' % type
	for title in ["First", "Second"]:
		text += '[node name="%s" parent="." instance=ExtResource("1")]\n' % title
	return write_file(new_path(site_scene.get_file()), text)


func flames() -> Array:
	var scene := get_tree().current_scene
	return ["First", "Second"].map(func(one): return scene.get_node(one + "/Look/Flame").visible)


func flames_after_loading() -> Array:
	await WSRF.quick_load().wait()
	await frames(2)
	return flames()


func test_each_instance_is_a_site_of_its_own_and_looks_as_it_is():
	for scene in [SITE_2D, SITE_3D]:
		var path := write_level(scene)
		level = await open_scene(path)
		await WSRF.activate_site(level.get_node("Second")).wait()
		assert_eq(flames(), [false, true])
		level = await open_scene(path)
		assert_eq(flames(), [false, true], "on returning")
		assert_eq(await in_new_process("flames_after_loading"), [false, true])
		await WSRF.new_game().wait()
		await frames(2)
		assert_eq(flames(), [false, false], "in a new game")


func test_the_look_and_the_set_up_stay_out_of_saves():
	for scene in [SITE_2D, SITE_3D]:
		level = await open_scene(write_level(scene))
		await WSRF.rest(level.get_node("First")).wait()
		await frames(20)
		var saved := JSON.stringify(WSRF.build_save_data())
		assert_has(saved, "First")
		for noise in ["Look", "Flame", "Fast Travel", "ProximityArea", "Second"]:
			assert_false(noise in saved, noise)

extends "base.gd"
## A placement turns the facing node, and leaves the root as it is.


func turn_of(node: Node) -> float:
	return node.global_rotation if flat else node.global_rotation.y


func turn(node: Node, angle: float) -> void:
	node.rotation = angle if flat else Vector3(0, angle, 0)


func test_only_the_facing_node_is_turned():
	for path in [^"../Model", ^"Model"]:
		for is_flat in [false, true]:
			flat = is_flat
			await ends(WSRF.new_game())
			await begin_with(hero("", {facing_node = path}, [make("Node", "Model")]))
			turn(named("Camp").get_node("Respawn"), 1.0)
			await ends(WSRF.respawn())
			assert_stands(me(), 11)
			assert_near(turn_of(me()), 0.0, 0.001)
			assert_near(turn_of(named("Model")), 1.0, 0.001)


func test_a_place_keeps_the_way_that_the_model_faced():
	ProjectSettings.set_setting("wsrf/save/resume_in_place", true)
	await begin_with(hero("", {facing_node = ^"../Model"}, [make("Node", "Model")]))
	turn(named("Model"), 2.0)
	WSRF.place_player(point(5, 0.5))
	await frames(1)
	await ends(WSRF.quick_save())
	await resume()
	assert_stands(me(), 5)
	assert_near(turn_of(me()), 0.0, 0.001)
	assert_near(turn_of(named("Model")), 2.0, 0.001)


func test_a_path_that_leads_nowhere_is_named_and_the_player_is_turned():
	expect_error('facing_node of /root/Forest/Player is "../Gone"')
	await begin_with(hero("", {facing_node = ^"../Gone"}))
	turn(named("Camp").get_node("Respawn"), 1.0)
	await ends(WSRF.respawn())
	assert_near(turn_of(me()), 1.0, 0.001)

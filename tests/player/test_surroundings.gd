extends "base.gd"
## Vehicles, areas and cameras agree with a respawned player.
# needs: both-physics

const POOL := """
	var entries := 0
	func _ready():
		body_entered.connect(count.bind(1))
		body_exited.connect(count.bind(-1))
	func count(body, step):
		if "pools" in body:
			body.pools += step
			entries += maxi(step, 0)
"""
const SWIMMER := "var pools := 0"


func pool(node_name: String, x: float) -> Node:
	return scripted(make("Area", node_name, x, 2, [box(6, 3.5)]), POOL)


func go(x: float, index := 0):
	me(index).global_position = point(x, 0.5)
	await physics_frames(3)


func test_an_area_sees_it_leave_and_enter():
	await begin_with(hero(SWIMMER), {}, [pool("Lake", 50), pool("Pond", 20)])
	await go(50)
	await ends(WSRF.respawn())
	await physics_frames(3)
	assert_eq([me().pools, named("Lake").entries], [0, 1], "on land")
	await ends(WSRF.rest(named("Tower")))
	for x in [50, 19]:
		for request in [WSRF.respawn, WSRF.quick_load, WSRF.new_game]:
			await ends(WSRF.quick_load())
			await go(x)
			await ends(request.call())
			await physics_frames(3)
			assert_eq(me().pools, 1, "%s from %d" % [request.get_method(), x])
			await go(0)
			assert_eq(me().pools, 0, "and out again")


func test_another_player_in_that_area_is_left_alone():
	await begin_with(hero(SWIMMER), {}, [pool("Pond", 10), hero(SWIMMER, {}, [], "Second")])
	await go(9, 0)
	await go(8, 1)
	await ends(WSRF.respawn())
	assert_eq([me(0).pools, me(1).pools, named("Pond").entries], [1, 1, 3])


func test_the_count_is_right_after_a_load_in_a_paused_game():
	await begin_with(hero(SWIMMER), {}, [pool("Lake", 50), pool("Pond", 10)])
	for x in [50, 9]:
		await go(x)
		get_tree().paused = true
		await ends(WSRF.quick_load())
		await ends(WSRF.quick_load())
		get_tree().paused = false
		await physics_frames(4)
		assert_eq([me().pools, named("Lake").entries], [1, 1])
	get_tree().paused = true
	await ends(WSRF.quick_load())
	var player_node := me()
	scene().remove_child(player_node)
	assert_eq(player_node.pools, 0, "it left only once")
	player_node.free()


func test_a_rider_respawns_under_its_own_parent():
	for type in ["AnimatableBody", "Node"]:
		for is_freed in [false, true]:
			await start_over()
			var cart := make(type, "Cart", 50, 0, [make("Marker", "Seat")])
			await begin_with(hero(SWIMMER), {}, [cart, pool("Lake", 50)])
			var index := me().get_index()
			me().reparent(named("Seat"))
			await go(50)
			if is_freed:
				me().free()
			await ends(WSRF.respawn())
			await physics_frames(3)
			assert_eq([me().get_parent(), me().get_index()], [scene(), index])
			assert_eq([me().pools, named("Lake").entries], [0, 1])
			assert_stands(me(), 11)


func test_a_rider_from_outside_the_level_outlasts_it():
	mines({}, [world("mines"), make("AnimatableBody", "Cart", 50)])
	await open_scene(main(forest({}, [world("forest")])))
	await light("Camp")
	var id := me().get_instance_id()
	scene().open(MINES)
	await frames(2)
	me().reparent(named("Cart"))
	await ends(WSRF.respawn())
	assert_eq([me().get_instance_id(), me().get_parent()], [id, scene()])


func test_a_player_that_the_game_carries_into_a_level_belongs_there():
	var parts := [world("forest"), make("Node", "Cast"), make("AnimatableBody", "Cart", 50)]
	await open_scene(main(forest({}, parts)))
	await light("Camp")
	me().reparent(named("Cast"))
	me().reparent(named("Cart"))
	await ends(WSRF.respawn())
	assert_eq(me().get_parent(), named("Cast"))


func test_it_settles_after_the_areas_have_seen_it_and_before_the_fade_in():
	await begin_with(hero(SWIMMER), {}, [pool("Pond", 10)])
	var presenter := """
		extends RefCounted
		var heard
		func _fade_out():
			pass
		func _fade_in():
			heard.append("fade in")
	"""
	WSRF.presenter = with(write_script("res://made/fader.gd", presenter).new(), {heard = heard})
	WSRF.player_placed.connect(func(node, _at): heard.append(["placed", node.pools]))
	WSRF.player_settled.connect(func(node): heard.append(["settled", node.pools]))
	await ends(WSRF.respawn())
	assert_eq(heard, [["placed", 0], ["settled", 1], "fade in"])
	heard.clear()
	WSRF.place_player(point(50, 0.5))
	await physics_frames(4)
	assert_eq(heard, [["placed", 1], ["settled", 0]])
	WSRF.presenter = null


func is_on_screen(node: Node) -> bool:
	if flat:
		var at: Vector2 = node.get_global_transform_with_canvas().origin
		return get_viewport().get_visible_rect().has_point(at)
	return get_viewport().get_camera_3d().is_position_in_frustum(node.global_position)


func test_a_camera_that_a_script_eases_along_shows_the_player_at_once():
	var source := """
		func _physics_process(_delta):
			var goal = WSRF.get_player().global_position if WSRF.get_player() else global_position
			global_position = global_position.lerp(goal, 0.1)
	"""
	var late := "func _ready():\n\tawait get_tree().process_frame\n\tshow()"
	for is_inside in [false, true]:
		await start_over()
		var eye := make("Camera", "Eye")
		if not flat:
			eye.position.z = 5
		var rig := scripted(with(make("Node", "Rig", 0, 0, [eye]), {top_level = is_inside}), source)
		await begin_with(
			with(hero(late, {}, [rig] if is_inside else []), {position = point(40, 0.5)}),
			{},
			[] if is_inside else [rig]
		)
		named("Camp").position = point(-90)
		await go(90)
		await physics_frames(60)
		await ends(WSRF.respawn())
		assert_true(is_on_screen(me()))

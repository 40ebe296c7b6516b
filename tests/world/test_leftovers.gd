extends "base.gd"
## What the engine holds behind an actor's properties, which the oracle has found left over.
# needs: both-physics


func test_an_impulse_that_the_body_has_not_felt_yet():
	var ball := make("CollisionShape3D", "Shape", {shape = SphereShape3D.new()})
	await play(
		[
			make("RigidBody2D", "Crate", {gravity_scale = 0}, [box(), state(PROP)]),
			make("RigidBody3D", "Barrel", {gravity_scale = 0}, [ball, state(PROP)]),
		]
	)
	await physics_frames(3)
	here("Crate").apply_central_impulse(Vector2(50, 0))
	here("Barrel").apply_central_impulse(Vector3(5, 0, 0))
	await rest()
	await physics_frames(10)
	assert_near(here("Crate").position, Vector2.ZERO)
	assert_near(here("Barrel").position, Vector3.ZERO)


func test_a_body_reports_what_it_lies_on_once_after_each_reset():
	var source := """
		var bumps := 0
		func _ready():
			body_entered.connect(func(_body): bumps += 1)
	"""
	var values := {script = source, contact_monitor = true, max_contacts_reported = 4}
	var ground := make("StaticBody2D", "Ground", {position = Vector2(0, 20)}, [box()])
	await play([ground, make("RigidBody2D", "Crate", values, [box(), state(PROP)])])
	for _round in 2:
		await physics_frames(20)
		assert_eq(here("Crate").bumps, 1)
		await rest()


func test_a_script_keeps_the_playback_of_a_tree_that_is_made_again():
	var knight := instance("res://oracle/zoo/knight.tscn", "Knight")
	await play([knight])
	here("Knight/StateComponent").recreate = StateComponent.RECREATE_ONLY_IF_FREED
	here("Knight").run()
	await frames(20)
	here("Knight/Tree").free()
	await WSRF.reset_actor(here("Knight")).wait()
	await frames(3)
	assert_eq(here("Knight").playback, here("Knight/Tree")["parameters/playback"])
	assert_eq(here("Knight").playback.get_current_node(), &"idle")


func test_the_dead_return_in_order_among_siblings_that_were_carried_off():
	var titles := ["Carried", "Dead", "Gone", "Last"]
	var actors := []
	for at in titles.size():
		actors.append(actor(titles[at], SHORTCUT, {}, [], {reset_priority = at}))
	await play([make("Node2D", "Hands")] + actors)
	here("Carried").reparent(here("Hands"))
	await kill("Gone")
	await save()
	await kill("Dead")
	await load_save()
	assert_eq(names(here()), ["Hands", "Dead", "Last"])


func test_a_container_takes_back_a_child_that_was_top_level():
	var bar := make("Control", "Bar", {custom_minimum_size = Vector2(40, 30)})
	var row := make("HBoxContainer", "Row", {}, [make("Control", "Other"), bar])
	await play([actor("Slime", ENEMY, {}, [make("VBoxContainer", "Box", {}, [row])])])
	here("Slime/Box/Row/Bar").top_level = true
	here("Slime/Box/Row/Other").custom_minimum_size.y = 5
	await frames(2)
	here("Slime/Box/Row/Other").custom_minimum_size.y = 0
	await frames(2)
	assert_eq(here("Slime/Box/Row").size.y, 0.0)
	await rest()
	await frames(2)
	assert_eq(here("Slime/Box/Row").size.y, 30.0)


func test_a_container_that_grew_while_hidden_shrinks_again():
	var box := make("VBoxContainer", "Box", {}, [make("Label", "Name", {text = "Imp"})])
	await play([actor("Slime", ENEMY, {}, [box])])
	await frames(2)
	var size: Vector2 = here("Slime/Box").size
	await save()
	for recover in [rest, load_save]:
		here("Slime/Box").hide()
		here("Slime/Box/Name").text = "The Imp of the Long Name"
		await frames(2)
		await recover.call()
		await frames(2)
		assert_eq([here("Slime/Box").size, here("Slime/Box/Name").size], [size, size])


func test_a_node_that_became_top_level_returns_as_it_stood():
	var crane := make("Node3D", "Crane", {}, [make("Node3D", "Hook"), state(SHORTCUT)])
	crane.rotation.y = 1.0
	await play([crane])
	here("Crane/Hook").top_level = true
	here("Crane/Hook").global_transform = Transform3D(Basis(), Vector3(1, 2, 3))
	await leave_and_return()
	assert_eq(here("Crane/Hook").global_transform, Transform3D(Basis(), Vector3(1, 2, 3)))


func test_a_paused_sound_stays_paused_after_a_return_and_a_load():
	# needs: desktop
	var hum := AudioStreamWAV.new()
	hum.data = PackedByteArray(range(441_000))
	var types := ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"]
	var players := types.map(func(type): return make(type, type, {stream = hum}))
	await play([actor("Radio", SHORTCUT, {}, players)])
	var is_paused := func(type): return here("Radio/" + type).stream_paused
	for type in types:
		here("Radio/" + type).play()
		await physics_frames(2)
		here("Radio/" + type).stream_paused = true
	await save()
	await leave_and_return()
	await physics_frames(2)
	assert_eq(types.filter(is_paused), types)
	here("Radio").propagate_call("stop")
	await load_save()
	await physics_frames(2)
	assert_eq(types.filter(is_paused), types)
	await leave()
	# The audio thread lets go of a sound a moment after it has stopped.
	OS.delay_msec(200 * slowness())
	await frames(2)

extends "base.gd"
## What goes wrong when games reset by hand, each with the right outcome.


func test_killed_and_reset_in_one_frame():
	await play([actor("Enemy", ENEMY)])
	here("Enemy").kill()
	await rest()
	await frames(2)
	assert_eq(names(here()), ["Enemy"])
	assert_eq(here("Enemy").health, 3)


func test_an_override_and_an_extra_child_are_back():
	var enemy := scene(actor("Enemy", ENEMY))
	await play([instance(enemy, "Knight", {max_health = 9}, [make("Node2D", "Hat")])])
	await kill("Knight")
	await rest()
	assert_eq(here("Knight").health, 9)
	assert_eq(here("Knight/Hat").owner, here())


func test_the_levels_connection_fires_once_for_each_kill():
	var source := """
		var kills := 0
		var once := 0
		func _ready():
			$Enemy.died.connect(func(): kills += 1)
			$Enemy.died.connect(_count.bind(10), CONNECT_ONE_SHOT)
		func _count(amount):
			once += amount
	"""
	await play([actor("Enemy", ENEMY)], {script = source})
	for _life in 3:
		here("Enemy").kill()
		await frames(2)
		await rest()
	assert_eq([here().kills, here().once], [3, 30])


func test_the_levels_variable_is_the_new_door():
	await play([actor("Door", PROP)], {script = "@onready var door = $Door"})
	await kill("Door")
	await rest()
	assert_true(is_instance_valid(here().door))
	assert_eq(here().door, here("Door"))


func test_a_death_animation_that_frees_is_stopped():
	var die := animation(
		1, {".:rotation": {0: 0.0, 1: 2.0}, ".": {1: {method = "queue_free", args = []}}}
	)
	await play(
		[actor("Enemy", ENEMY, {}, [animator({idle = animation(1, {}, true), die = die}, "idle")])]
	)
	var enemy := here("Enemy")
	here("Enemy/Animator").play("die")
	await frames(30)
	await rest()
	await frames(120)
	assert_eq(here("Enemy"), enemy)
	assert_eq(str(here("Enemy/Animator").current_animation), "idle")
	assert_eq(enemy.rotation, 0.0)


func test_a_pending_await_does_not_free_the_brick():
	var source := """
		func smash():
			hide()
			await _a_second()
			queue_free()
		# Godot leaks what is on the stack of a function whose node is freed while it awaits.
		func _a_second() -> Signal:
			return get_tree().create_timer(1).timeout
	"""
	await play([actor("Brick", PROP, {script = source})])
	here("Brick").smash()
	await frames(30)
	assert_eq(counts(await rest()), [0, 1, 0, 0])
	await frames(120)
	assert_true(here("Brick").visible)


func test_an_endless_patrol_goes_on():
	var source := """
		var health := 3
		func _ready():
			while true:
				await $Timer.timeout
				position.x += 1
	"""
	var timer := make("Timer", "Timer", {wait_time = 0.1, autostart = true})
	await play([actor("Guard", ENEMY, {script = source}, [timer])])
	await frames(30)
	here("Guard").health = 1
	await rest()
	assert_eq([here("Guard").health, here("Guard").position.x], [3, 0.0])
	await frames(63)
	assert_near(here("Guard").position.x, 9.5, 1)


func test_what_a_death_state_connected_is_cut():
	var source := """
		func enter():
			get_parent().died.connect(_finish)
			var enemy = get_parent()
			enemy.died.connect(func(): enemy.queue_free())
		func _finish():
			get_parent().queue_free()
	"""
	await play([actor("Enemy", ENEMY, {}, [make("Node", "Death", {script = source})])])
	here("Enemy/Death").enter()
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	here("Enemy").died.emit()
	assert_false(here("Enemy").is_queued_for_deletion())


func test_a_used_trigger_fires_again():
	var source := """
		var fired := 0
		func _ready():
			body_entered.connect(_fire)
		func _fire(_body):
			fired += 1
			body_entered.disconnect(_fire)
	"""
	await play([make("Area2D", "Trigger", {script = source}, [state(TRAP)])])
	here("Trigger").body_entered.emit(null)
	await rest()
	here("Trigger").body_entered.emit(null)
	assert_eq(here("Trigger").fired, 1)


func test_re_creating_drops_no_reward():
	var source := """
		var rewards := 0
		func _ready():
			child_exiting_tree.connect(func(_child): rewards += 1)
			$Enemy.tree_exited.connect(func(): rewards += 10)
	"""
	await play(
		[actor("Enemy", ENEMY, {}, [], {recreate = StateComponent.RECREATE_ALWAYS})],
		{script = source}
	)
	assert_eq(counts(await rest()), [0, 1, 0, 0])
	assert_eq(here().rewards, 0)
	await kill("Enemy")
	assert_eq(here().rewards, 11, "a real kill still counts")


func test_a_lift_that_has_only_just_set_off_stays():
	for type: String in ["AnimatableBody2D", "AnimatableBody3D"]:
		await play([make(type, "Lift", {}, [state(ENEMY)])])
		await physics_frames(2)
		# The node shows a move only after the next physics step.
		for moment: Signal in [get_tree().process_frame, get_tree().physics_frame]:
			await moment
			here("Lift").position.x = 50
			await rest()
			await physics_frames(3)
			assert_eq(here("Lift").position.x, 0.0, "%s, %s" % [type, moment.get_name()])


func test_axes_and_friction_are_as_in_a_fresh_level():
	var material := PhysicsMaterial.new()
	material.resource_local_to_scene = true
	var values := {
		axis_lock_angular_x = true, physics_material_override = material, gravity_scale = 0
	}
	await play([make("RigidBody3D", "Enemy", values, [state(ENEMY)])])
	here("Enemy").axis_lock_angular_x = false
	here("Enemy").physics_material_override.friction = 0.25
	await rest()
	assert_true(here("Enemy").axis_lock_angular_x)
	assert_eq(here("Enemy").physics_material_override.friction, 1.0)


func test_a_lifted_pot_is_back_under_its_parent():
	var pots := [actor("Pot", PROP, {position = Vector2(5, 5)}), actor("Other", PROP)]
	await play(
		[make("Node2D", "Pots", {}, pots), make("Node2D", "Player", {position = Vector2(90, 0)})]
	)
	var pot := here("Pots/Pot")
	pot.reparent(here("Player"))
	await frames(2)
	await rest()
	assert_eq(names(here("Pots")), ["Pot", "Other"])
	assert_eq([here("Pots/Pot"), pot.position], [pot, Vector2(5, 5)])


func test_a_pressure_plate_counts_from_zero():
	var source := """
		var count := 0
		func _ready():
			body_entered.connect(func(_body): count += 1)
			body_exited.connect(func(_body): count -= 1)
	"""
	for recreate in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ALWAYS]:
		var statue := make(
			"CharacterBody2D",
			"Statue",
			{position = Vector2(99, 0)},
			[box(), state(PROP, {recreate = recreate})]
		)
		await play([make("Area2D", "Plate", {script = source}, [box(), state(TRAP)]), statue])
		here("Statue").position = Vector2.ZERO
		await physics_frames(4)
		assert_eq(here("Plate").count, 1)
		await rest()
		assert_eq(here("Plate").count, 0)
		await physics_frames(4)
		assert_eq(here("Plate").count, 0)


func test_an_enemy_that_an_enabler_woke_keeps_moving():
	var source := "func _process(_delta):\n\tposition.x += 1"
	await play(
		[actor("Enemy", ENEMY, {script = source}, [make("VisibleOnScreenEnabler2D", "Enabler")])]
	)
	assert_eq(here("Enemy").process_mode, Node.PROCESS_MODE_DISABLED)
	# With no screen, this is what the enabler does when it comes into view.
	here("Enemy").process_mode = Node.PROCESS_MODE_INHERIT
	await rest()
	await frames(5)
	assert_true(here("Enemy").position.x > 0)


func test_only_the_traps_tween_is_stopped():
	await play(
		[
			actor("Trap", TRAP, {}, [make("Node2D", "Mesh")]),
			actor("Gate", SHORTCUT, {}, [make("Node2D", "Mesh")])
		]
	)
	for mesh in [here("Trap/Mesh"), here("Gate/Mesh")]:
		mesh.create_tween().tween_property(mesh, "position:y", 60.0, 0.5)
	await frames(10)
	await rest()
	await frames(40)
	assert_eq([here("Trap/Mesh").position.y, here("Gate/Mesh").position.y], [0.0, 60.0])


func test_a_traps_timer_and_animation_are_at_rest():
	var spring := animation(1, {".:position:y": {0: 0.0, 1: 60.0}})
	await play(
		[
			actor(
				"Trap",
				TRAP,
				{},
				[make("Timer", "Timer", {wait_time = 2}), animator({spring = spring})]
			)
		]
	)
	here("Trap/Timer").start(5)
	here("Trap/Animator").play("spring")
	await frames(30)
	await rest()
	await frames(5)
	assert_eq([here("Trap/Timer").is_stopped(), here("Trap/Timer").wait_time], [true, 2.0])
	assert_eq([here("Trap/Animator").is_playing(), here("Trap").position.y], [false, 0.0])


func test_a_spawner_keeps_its_first_two():
	var enemy := scene(actor("Enemy", ENEMY))
	var source := """
		func _ready():
			spawn()
			spawn()
		func spawn():
			%s.add_child%s(load("%s").instantiate())
	"""
	var always := {recreate = StateComponent.RECREATE_ALWAYS}
	var spawners := [
		[make("Node2D", "Spawner", {script = source % ["self", "", enemy]}), "Spawner", 2],
		[
			actor("Spawner", ENEMY, {script = source % ["self", "", enemy]}, [], always),
			"Spawner",
			3
		],
		[
			actor(
				"Spawner",
				ENEMY,
				{script = source % ["get_parent()", ".call_deferred", enemy]},
				[],
				always
			),
			".",
			3
		],
	]
	for case in spawners:
		await play([case[0]])
		for turn in 20:
			for _more in 3:
				here("Spawner").spawn()
			await frames(2)
			if turn % 2:
				here(case[1]).get_child(1).queue_free()
			await rest()
			await frames(1)
			assert_eq(here(case[1]).get_child_count(), case[2], "%s, turn %d" % [case[1], turn])


func test_own_resources_are_restored_and_shared_ones_never_written():
	var stats := script("@export var power := 1", "Resource")
	var shared: Resource = stats.new()
	ResourceSaver.save(shared, "res://made/shared.tres", ResourceSaver.FLAG_CHANGE_PATH)
	var source := """
		var shared = preload("res://made/shared.tres")
		var own = shared.duplicate()
	"""
	var enemy := scene(actor("Enemy", ENEMY, {script = source}))
	await play(range(50).map(func(at): return instance(enemy, "Enemy%d" % at)))
	here("Enemy0").shared.power = 7
	for one in here().get_children():
		one.own.power = 5
	await rest()
	assert_eq(here("Enemy1").shared.power, 7)
	assert_true(here().get_children().all(func(one): return one.own.power == 1))


func test_a_boss_heals_and_its_arena_is_armed():
	await play([actor("Boss", BOSS), make("Area2D", "Arena", {}, [state(TRAP)])])
	here("Boss").health = 1
	here("Arena").monitoring = false
	await WSRF.reset_region("*", WSRF.REASON_PLAYER_DEATH).wait()
	assert_eq([here("Boss").health, here("Arena").monitoring], [3, true])


func test_a_corpse_stays_dead():
	for condition in ["health <= 0", "died"]:
		await play([actor("Boss", BOSS, {}, [], {consumed_when = condition})])
		here("Boss").health = 0
		here("Boss").died.emit()
		assert_eq(counts(await rest()), [0, 0, 0, 1])
		var questions := ["get_node('Boss').health", "get_node('Boss/State').is_consumed()"]
		assert_eq(await after_restart(here().scene_file_path, questions), [0, true])


func test_a_coin_that_frees_only_its_mesh_stays_taken():
	await play([actor("Coin", PICKUP, {script = "var taken := false"}, [make("Node2D", "Mesh")])])
	here("Coin").taken = true
	await kill("Coin/Mesh")
	await rest()
	assert_eq([here("Coin").taken, here("Coin/Mesh")], [true, null])
	var questions := ["get_node('Coin').taken", "has_node('Coin/Mesh')"]
	assert_eq(await after_restart(here().scene_file_path, questions), [true, false])


func test_a_key_returns_with_its_pot_unless_taken():
	await play([actor("Pot", PROP, {}, [actor("Key", PICKUP)])])
	await kill("Pot")
	await rest()
	assert_ne(here("Pot/Key"), null)
	await kill("Pot/Key")
	await kill("Pot")
	await rest()
	assert_eq(names(here("Pot")), ["State"])


func test_tiles_return_to_the_recaptured_baseline():
	var tiles := make("TileMapLayer", "Tiles", {}, [state(PROP)])
	for x in 5:
		tiles.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO)
	await play([tiles])
	here("Tiles").erase_cell(Vector2i(0, 0))
	here("Tiles/State").recapture_initial_state()
	here("Tiles").erase_cell(Vector2i(1, 0))
	await rest()
	assert_eq(here("Tiles").get_used_cells().size(), 4)
	here("Tiles").erase_cell(Vector2i(2, 0))
	await save()
	await WSRF.new_game().wait()
	assert_eq(here("Tiles").get_used_cells().size(), 5)
	await load_save()
	await leave_and_return()
	assert_eq(here("Tiles").get_used_cells().size(), 3)
	await rest()
	assert_eq(here("Tiles").get_used_cells().size(), 4)


func test_one_refusal_stops_no_other():
	await play(
		[
			actor("A", ENEMY, {script = "func _wsrf_restore(_state):\n\treturn false"}),
			actor("B", ENEMY)
		]
	)
	here("B").health = 1
	expect_error("_wsrf_restore returned false")
	var report := await rest()
	assert_eq(here("B").health, 3)
	assert_eq(report.failures.size(), 1)
	assert_eq(
		[report.failures[0].path, report.failures[0].scoped_id], ["/root/Level/A", id_of("A")]
	)

extends "base.gd"
## Where two features meet.

const ALWAYS := {recreate = StateComponent.RECREATE_ALWAYS}


func test_connections_to_the_component_follow():
	await play([actor("Enemy", ENEMY)], {script = "@onready var component = $Enemy/State"})
	var reasons := []
	here("Enemy/State").actor_reset_completed.connect(func(request): reasons.append(request.reason))
	for _life in 2:
		await kill("Enemy")
		await rest()
	assert_eq(reasons, [WSRF.REASON_REST, WSRF.REASON_REST])
	assert_eq(here().component, here("Enemy/State"))


func test_the_first_scenes_baseline_comes_before_its_first_physics_step():
	var source := "var steps := 0\nfunc _physics_process(_delta):\n\tsteps += 1"
	var path := level([actor("Enemy", ENEMY, {script = source})])
	assert_eq(
		await in_new_process("_steps_after_a_reset", [], {"application/run/main_scene": path}),
		[true, 0]
	)


func _steps_after_a_reset() -> Array:
	await physics_frames(3)
	var has_moved: bool = here("Enemy").steps > 0
	await rest()
	return [has_moved, here("Enemy").steps]


func test_a_late_actor_can_be_declared_placed():
	var enemy := scene(actor("Enemy", ENEMY, {}, [], {origin = StateComponent.ORIGIN_PLACED}))
	await play([])
	add(load(enemy).instantiate())
	await frames(2)
	await kill("Enemy")
	assert_eq(counts(await rest()), [0, 1, 0, 0])


func test_a_spawned_actor_made_persistent_in_play_returns():
	await play([])
	add(load(scene(actor("Arrow", ENEMY))).instantiate())
	await frames(2)
	here("Arrow/State").persistence = StateComponent.PERSISTENCE_PERSISTENT
	await frames(1)
	here("Arrow").health = 1
	await rest()
	await leave_and_return()
	await leave_and_return()
	assert_eq([names(here()), here("Arrow").health], [["Arrow"], 1])


func test_loot_returns_with_its_room():
	var room := scene(make("Node2D", "Room"))
	var item := scene(actor("Item", PICKUP))
	await play([])
	add(load(room).instantiate())
	await frames(2)
	here("Room").add_child(load(item).instantiate())
	await frames(2)
	WSRF.unload(here("Room"))
	await frames(2)
	add(load(room).instantiate())
	await frames(2)
	assert_eq(names(here("Room")), ["Item"])


func test_a_reset_may_be_asked_from_ready_and_from_its_own_signals():
	var source := "func _ready():\n\tWSRF.reset_region('*', WSRF.REASON_REST)"
	await play([actor("Enemy", ENEMY, {}, [], ALWAYS)], {script = source})
	var reports := []
	var note := func(report): reports.append(report)
	WSRF.reset_completed.connect(note)
	WSRF.actor_recreated.connect(WSRF.reset_actor, CONNECT_ONE_SHOT)
	await rest()
	await frames(2)
	WSRF.reset_completed.disconnect(note)
	assert_eq(reports.map(counts), [[0, 1, 0, 0], [0, 1, 0, 0]])
	assert_eq(names(here()), ["Enemy"])


func test_a_recaptured_baseline_outlasts_re_creation_but_not_force():
	await play([actor("Enemy", ENEMY)])
	here("Enemy").health = 7
	here("Enemy/State").recapture_initial_state()
	await kill("Enemy")
	await rest()
	assert_eq(here("Enemy").health, 7)
	here("Enemy").health = 1
	await rest()
	await leave_and_return()
	assert_eq(here("Enemy").health, 7)
	await rest("*", true)
	assert_eq(here("Enemy").health, 3)


func test_a_nested_actor_keeps_its_own_policy_when_its_host_is_replaced():
	var inner := [
		actor("Lever", SHORTCUT), actor("Guard", ENEMY), actor("Dead", ENEMY), actor("Boss", BOSS)
	]
	await play([actor("Tower", PROP, {}, inner, ALWAYS)])
	here("Tower/Lever").health = 0
	here("Tower/Guard").health = 0
	await kill("Tower/Dead")
	await kill("Tower/Boss")
	assert_eq(counts(await rest()), [0, 3, 0, 2])
	assert_eq(names(here("Tower")), ["Lever", "Guard", "Dead", "State"])
	assert_eq([here("Tower/Lever").health, here("Tower/Guard").health], [0, 3])


func test_a_key_carried_off_is_not_doubled_by_its_pots_return():
	await play([actor("Pot", PROP, {}, [actor("Key", PICKUP)]), make("Node2D", "Hand")])
	here("Pot/Key").reparent(here("Hand"))
	await kill("Pot")
	await rest()
	assert_eq([names(here("Pot")), names(here("Hand"))], [["State"], ["Key"]])
	await leave_and_return()
	assert_eq([names(here("Pot")), names(here("Hand"))], [["State"], ["Key"]])


func test_an_expression_is_tested_before_an_unload():
	await play([actor("Boss", BOSS, {}, [], {consumed_when = "health <= 0"})])
	here("Boss").health = 0
	await leave_and_return()
	await rest()
	assert_eq(here("Boss").health, 0)


func test_a_moved_actor_is_where_it_was_left_and_goes_home_on_a_reset():
	await play([actor("Crate", PROP), make("Node2D", "Cart")])
	here("Crate").reparent(here("Cart"))
	await leave_and_return()
	assert_eq(names(here("Cart")), ["Crate"])
	await kill("Cart/Crate")
	await rest()
	assert_eq([names(here()), names(here("Cart"))], [["Crate", "Cart"], []])


func test_a_control_is_an_actor_too():
	await play([make("Label", "Score", {text = "0"}, [state(PROP)])])
	here("Score").text = "12"
	here("Score").position.x = 30
	await leave_and_return()
	assert_eq([here("Score").text, here("Score").position.x], ["12", 30.0])
	await rest()
	assert_eq([here("Score").text, here("Score").position.x], ["0", 0.0])


func test_a_player_that_wsrf_only_watches_is_no_actor():
	await play([make("Node2D", "Hero")])
	WSRF.set_player(here("Hero"))
	assert_eq(WSRF.get_actors(), [])


func test_a_scene_change_from_a_resets_signal_harms_nothing():
	await play(
		[actor("A", ENEMY, {}, [], {reset_priority = -1}), actor("B", ENEMY), actor("C", ENEMY)]
	)
	var path := here().scene_file_path
	await kill("C")
	var away := func(_request): get_tree().change_scene_to_file("res://runner/empty.tscn")
	here("A/State").actor_reset_completed.connect(away)
	await rest()
	await frames(2)
	await open_scene(path)
	assert_eq(names(here()), ["A", "B", "C"])


func test_a_carried_key_gets_its_name_back_in_a_new_pot():
	await play([actor("Pot", PROP, {}, [actor("Key", PROP)]), make("Node2D", "Hand")])
	var key := here("Pot/Key")
	key.reparent(here("Hand"))
	await kill("Pot")
	await rest()
	assert_eq([names(here("Pot")), here("Pot/Key")], [["Key", "State"], key])

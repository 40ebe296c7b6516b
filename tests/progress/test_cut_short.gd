extends "flight.gd"
## A record that can't wait is not half done, and taking it does nothing to the game.

const TWEEN_NOTE := "in the middle of a tween"
const FADING_BOSS := """
	signal defeated
	var hp := 10
	func hit():
		hp = 0
		var tween := create_tween()
		tween.tween_property(self, "modulate:a", 0.0, 1.0)
		%s
		tween.tween_callback(queue_free)
"""


func test_leaving_finishes_the_step_and_runs_no_callback():
	var calls := []
	var endings := [
		func(tween): tween.tween_callback(calls.append.bind("callback")),
		func(tween): tween.finished.connect(calls.append.bind("finished")),
	]
	for ending: Callable in endings:
		await play([gate("Node3D")])
		ending.call(here("Gate").open())
		await frames(5)
		await leave_and_return()
		await frames(70)
		assert_eq([here("Gate").position.y, calls], [60.0, []])
	expect_warning(TWEEN_NOTE, 2)


func test_a_delayed_callback_does_not_run():
	var calls := []
	await play([gate()])
	here("Gate").create_tween().tween_callback(calls.append.bind(1)).set_delay(1.0)
	await frames(5)
	WSRF.build_save_data()
	await leave()
	assert_eq(calls, [])
	expect_warning(TWEEN_NOTE, 1)


func test_a_platform_that_follows_physics_is_remembered_at_its_end():
	for type in ["AnimatableBody2D", "AnimatableBody3D"]:
		await play([gate(type)])
		here("Gate").open().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		await frames(10)
		await leave_and_return()
		await physics_frames(2)
		assert_eq(here("Gate").position.y, 60.0)


func test_a_gate_that_its_level_moves_is_remembered_open():
	await play([gate()])
	here().create_tween().tween_property(here("Gate"), "position:y", 60.0, 1.0)
	await frames(10)
	await leave_and_return()
	assert_eq(here("Gate").position.y, 60.0)


func test_save_data_leaves_the_game_as_it_would_have_gone():
	await play([gate(), make("Node2D", "Twin", {script = GATE})])
	var gates := [here("Gate"), here("Twin")]
	for one: Node in gates:
		var note := func(what): one.calls.append([what, Engine.get_process_frames()])
		var tween: Tween = one.create_tween().set_speed_scale(2.0).set_trans(Tween.TRANS_SINE)
		tween.tween_property(one, "position:y", 60.0, 1.01)
		tween.tween_callback(note.bind("callback"))
		tween.tween_property(one, "position:x", 30.0, 1.01)
		tween.finished.connect(note.bind("finished"))
	await frames(5)
	var data := WSRF.build_save_data()
	for frame in 70:
		assert_near(gates[0].position.distance_to(gates[1].position), 0.0, 1.6)
		WSRF.build_save_data()
		await frames(1)
	assert_eq([gates[0].position, gates[0].calls.size()], [Vector2(30, 60), 2])
	for at in 2:
		assert_eq(gates[0].calls[at][0], gates[1].calls[at][0])
		assert_near(gates[0].calls[at][1], gates[1].calls[at][1], 2)
	await apply(data)
	assert_eq(here("Gate").position, Vector2(0, 60))
	expect_warning(TWEEN_NOTE, 1)


func test_a_tween_keeps_its_own_pause_mode():
	await play([gate(), make("Node2D", "Lid", {script = GATE}, [state(SHORTCUT)])])
	var cutscene: Tween = here("Gate").open().set_pause_mode(Tween.TWEEN_PAUSE_PROCESS)
	here("Lid").open()
	await frames(5)
	get_tree().paused = true
	var height: float = here("Lid").position.y
	WSRF.build_save_data()
	await frames(70)
	assert_eq([cutscene.is_valid(), here("Gate").position.y], [false, 60.0])
	assert_eq(here("Lid").position.y, height)
	get_tree().paused = false
	await frames(70)
	assert_eq(here("Lid").position.y, 60.0)


func test_a_tween_that_the_game_kills_afterwards_stops():
	await play([gate()])
	var tween: Tween = here("Gate").open()
	await frames(5)
	WSRF.build_save_data()
	await frames(5)
	assert_true(tween.is_running())
	tween.kill()
	var height: float = here("Gate").position.y
	await frames(70)
	assert_eq(here("Gate").position.y, height)


func test_a_tweens_own_callback_may_save_and_leave():
	await play([gate()])
	var path := here().scene_file_path
	var saves := []
	var tween: Tween = here("Gate").open(0.1)
	tween.tween_callback(func(): saves.append(WSRF.build_save_data()))
	tween.tween_callback(get_tree().change_scene_to_file.bind(path))
	await frames(20)
	assert_eq([saves.size(), here("Gate").position.y], [1, 60.0])


func test_a_boss_whose_death_is_cut_short_is_fought_again():
	await open_scene(arena({consumed_when = "hp <= 0"}))
	here("Boss").hit()
	await frames(5)
	await leave_and_return()
	assert_eq(fight(), [10, false])
	here("Boss").hit()
	var data := WSRF.build_save_data()
	await frames(70)
	assert_eq(fight(), [null, true])
	await apply(data)
	assert_eq(fight(), [10, false])
	expect_warning("will return unconsumed", 1)


func test_a_dead_boss_whose_exit_has_not_opened_yet_is_fought_again():
	await open_scene(arena({dies_when = "hp <= 0"}))
	here("Boss").hit()
	await frames(5)
	var data := WSRF.build_save_data()
	await leave_and_return()
	assert_eq(fight(), [10, false])
	await apply(data)
	assert_eq(fight(), [10, false])
	expect_warning("will return unconsumed", 1)


func test_a_dead_boss_that_only_fades_stays_dead():
	await open_scene(arena({dies_when = "hp <= 0"}, FADING_BOSS % ""))
	here("Boss").hit()
	await frames(5)
	await leave_and_return()
	assert_eq(fight()[0], null)


func test_a_dead_boss_that_opens_its_exit_after_fading_is_fought_again():
	var source := FADING_BOSS % "tween.tween_callback(defeated.emit)"
	await open_scene(arena({dies_when = "hp <= 0"}, source))
	here("Boss").hit()
	await frames(5)
	await leave_and_return()
	assert_eq(fight(), [10, false])
	expect_warning("will return unconsumed", 1)


func test_a_boss_that_only_had_to_go_is_gone():
	var emits := "\t\tdefeated.emit()\n"
	var source := SLOW_BOSS.replace(emits, "").replace("\t\tawait", emits + "\t\tawait")
	await open_scene(arena({consumed_when = "defeated"}, source))
	here("Boss").hit()
	await frames(5)
	await leave_and_return()
	await frames(70)
	assert_eq(fight(), [null, true])

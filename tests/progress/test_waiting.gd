extends "flight.gd"
## A save and a change of world wait for work in flight, and for nothing else.

const PROMPT := 2


func test_a_save_waits_for_every_step_of_a_gate():
	for type in ["Node2D", "Node3D"]:
		await play([gate(type)])
		here("Gate").open(0.5).tween_property(here("Gate"), "position:x", 9.0, 0.5)
		assert_near(await frames_to_capture(), 60, 4)
		here("Gate").position *= 0
		await load_save()
		assert_eq([here("Gate").position.x, here("Gate").position.y], [9.0, 60.0])


func test_a_save_waits_for_a_gate_that_is_moved_from_outside():
	await play([gate()])
	for maker in [here(), get_tree()]:
		here("Gate").position.y = 500
		var tween: Tween = maker.create_tween().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_IN)
		tween.tween_property(here("Gate"), "position:y", 560.0, 1.0)
		assert_near(await frames_to_capture(), 60, 4)


func test_a_coin_is_not_both_in_the_purse_and_in_the_level():
	await play([actor("Coin", PICKUP)])
	var tween := here("Coin").create_tween()
	tween.tween_interval(0.5)
	tween.tween_callback(here("Coin").queue_free)
	await save()
	await load_save()
	assert_eq(here("Coin"), null)


func test_loops_and_tweens_of_other_things_are_not_waited_for():
	await play([gate(), actor("Enemy", ENEMY), make("Node2D", "Cloud")])
	here("Gate").open().set_loops()
	here("Enemy").create_tween().tween_property(here("Enemy"), "position:x", 9.0, 9.0)
	here().create_tween().tween_property(here("Cloud"), "position:x", 9.0, 9.0)
	await frames(10)
	assert_true(await frames_to_capture() <= PROMPT)


func test_a_paused_tree_is_not_waited_for():
	await play([gate()])
	here("Gate").open()
	await frames(10)
	get_tree().paused = true
	var height: float = here("Gate").position.y
	assert_true(await frames_to_capture() <= PROMPT)
	assert_eq(here("Gate").position.y, height)
	await load_save()
	assert_eq(here("Gate").position.y, 60.0)


func test_the_wait_is_limited_and_not_repeated():
	ProjectSettings.set_setting("wsrf/save/settle_seconds", 0.5)
	await play([gate()])
	here("Gate").open(1000.0)
	assert_true(await frames_to_capture() in range(PROMPT + 1, 34))
	assert_true(await frames_to_capture() <= PROMPT)
	await load_save()
	assert_eq(here("Gate").position.y, 60.0)


func test_a_corpse_delays_no_later_save():
	var awaits := "signal died\nfunc roar():\n\tawait died"
	var quiet := actor("Quiet", BOSS, {}, [], {consumed_when = "died"})
	await play([quiet, actor("Loud", BOSS, {script = awaits}, [], {consumed_when = "died"})])
	here("Quiet").died.emit()
	assert_true(await frames_to_capture() <= PROMPT)
	here("Loud").died.emit()
	await frames(310)
	assert_true(await frames_to_capture() <= PROMPT)


func test_a_save_waits_for_a_death():
	await open_scene(arena({consumed_when = "hp <= 0"}))
	here("Boss").hit()
	await save()
	await load_save()
	assert_eq(fight(), [null, true])


func test_a_boss_that_dies_with_the_player_is_won_or_whole():
	var camp := level([hero(), fire()])
	for setup in [{}, {consumed_when = "hp <= 0"}, {dies_when = "hp <= 0"}]:
		var path := arena(setup)
		for checkpoint in [path, camp]:
			await WSRF.new_game().wait()
			await open_scene(checkpoint)
			await light()
			await open_scene(path)
			here("Boss").hit()
			await frames(10)
			assert_true((await WSRF.respawn().wait()).ok)
			if checkpoint == camp:
				await open_scene(path)
			await frames(70)
			assert_eq(fight(), [null, true] if setup else [10, false])


func test_the_player_respawns_while_the_save_of_a_rest_waits():
	await play([hero(), fire(), gate()])
	here("Gate").open()
	var resting := WSRF.rest(here("Fire/Site"))
	await frames(10)
	assert_eq([resting.phase, WSRF.is_busy()], ["capture", false])
	assert_true((await WSRF.respawn().wait()).ok)
	assert_eq(resting.result, null)
	assert_true((await resting.wait()).ok)


func test_a_scene_change_or_a_load_captures_a_waiting_save_at_once():
	var path := level([hero(), gate()])
	for end: Callable in [leave, load_save]:
		await WSRF.new_game().wait()
		await open_scene(path)
		here("Gate").open(1000.0)
		var saving := WSRF.quick_save()
		await frames(5)
		await end.call()
		assert_eq(saving.phase, "save")
		await load_save()
		assert_eq(here("Gate").position.y, 60.0)


func test_a_quit_captures_a_waiting_save():
	var path := level([hero(), gate()])
	await in_new_process("_quit_while_it_opens", [path])
	await load_save()
	assert_eq([here("Gate").is_open, here("Gate").position.y], [true, 60.0])


func _quit_while_it_opens(path: String) -> void:
	await open_scene(path)
	here("Gate").open(4.0)
	WSRF.quick_save()
	await frames(5)

extends "base.gd"
## Before the first checkpoint, a player outside the levels starts again where the game put it.


func before_each():
	ProjectSettings.set_setting("wsrf/respawn/start_is_checkpoint", true)


func open_main():
	mines({}, [world("mines"), make("Marker", "Entrance", 60, 0.5)])
	await open_scene(main(forest({}, [world("forest"), make("Marker", "Gate", -30, 0.5)])))


func assert_starts_at(x: float, note: String):
	await frames(3)
	me().position = point(90, 0.5)
	await frames(3)
	await ends(WSRF.respawn())
	assert_stands(me(), x, 0.5, note)


func test_the_game_may_put_it_there_at_any_time():
	for is_flat in [false, true]:
		for delay in [-1, 0, 1, 5, 100]:
			flat = is_flat
			await start_over()
			await open_main()
			if delay < 0:
				me().position = point(30, 0.5)
				await frames(1)
			scene().open(MINES)
			await frames(maxi(delay, 0))
			me().position = point(30, 0.5)
			await assert_starts_at(30, "%d frames late" % delay)


func test_in_the_first_level_only_a_marker_moves_the_start():
	await open_main()
	await assert_starts_at(0, "as the main scene has it")
	await start_over()
	await open_main()
	me().position = point(-30, 0.5)
	await assert_starts_at(-30, "on the marker")


func test_a_jump_in_play_is_no_start():
	await open_main()
	scene().open(MINES)
	for _frame in 70:
		await frames(1)
		me().position += point(0.1)
	me().position = point(60, 0.5)
	await assert_starts_at(0, "where it came in")

extends "slots_test.gd"
## What a game continues as it starts, and what it saves as it quits.

const ON_QUIT := {"wsrf/save/save_on_quit": true}

var codes := []


func _enter_tree():
	WSRF.operation_completed.connect(func(result): codes.append(result.code))


func before_each():
	await make_game()
	await play_slot("2", 22)
	await play_slot("1", 11)


func test_continue_on_start_takes_the_newest_save():
	var settings := {"wsrf/game/continue_on_start": true}
	assert_eq(await in_new_process("game_at_start", [], settings), ["1", 11])
	WSRF.delete_save("1")
	WSRF.delete_save("2")
	assert_eq(await in_new_process("game_at_start", [], settings), ["quick", -1])


func test_continue_on_start_fails_if_the_saves_cannot_be_read():
	var settings := {"wsrf/game/continue_on_start": true, "wsrf/save/directory": "missing"}
	assert_eq(await in_new_process("codes_at_start", [], settings), [])
	# Linux refuses so long a name, while other systems may call the folder missing.
	if OS.get_name() == "Linux":
		settings["wsrf/save/directory"] = "x".repeat(300)
		assert_eq(await in_new_process("codes_at_start", [], settings), ["read_failed"])


func codes_at_start():
	await until(func(): return not WSRF.is_busy())
	await frames(2)
	return codes


func game_at_start():
	await until(func(): return not WSRF.is_busy())
	return [WSRF.active_slot, named("Player").coins if named("Player") else -1]


func test_a_quit_saves_a_game_to_its_own_slot_whichever_is_active():
	var other := file_of("2")
	for highlighted in ["2", "3"]:
		await in_new_process("play_and_highlight", [highlighted], ON_QUIT)
	assert_eq([await coins_in("1"), file_of("2"), slots()], [13, other, ["1", "2"]])


func play_and_highlight(slot: String):
	WSRF.active_slot = "1"
	await ends(WSRF.quick_load())
	named("Player").coins += 1
	await open_scene(TITLE)
	WSRF.active_slot = slot


func test_a_quit_saves_to_an_empty_slot_that_was_chosen_in_the_level():
	await in_new_process("choose_in_the_level", [], ON_QUIT)
	assert_eq([await coins_in("3"), slots()], [33, ["1", "2", "3"]])


func choose_in_the_level():
	await open_scene(FOREST)
	WSRF.active_slot = "3"
	named("Player").coins = 33


func test_a_quit_leaves_the_slots_alone_if_the_game_has_none_or_is_held():
	var before := [file_of("1"), file_of("2"), slots()]
	for method in ["play_without_loading", "end_and_open_a_level", "hold_in_a_game"]:
		var process := start_process(method, [], ON_QUIT)
		assert_eq(await process.finished(), 0, process.errors)
		assert_eq("holds another game" in process.errors, method == "play_without_loading", method)
		assert_eq([file_of("1"), file_of("2"), slots()], before, method)


func play_without_loading():
	WSRF.active_slot = "2"
	ProjectSettings.set_setting("wsrf/save/autosave_seconds", 0.01)
	await open_scene(FOREST)
	await frames(5)


func end_and_open_a_level():
	await ends(WSRF.continue_game("1"))
	WSRF.hold_saves("credits")
	named("Player").coins = 0
	await ends(WSRF.end_game())
	await open_scene(FOREST)


func hold_in_a_game():
	await ends(WSRF.continue_game("1"))
	WSRF.hold_saves("cutscene")
	await ends(WSRF.rest(named("Camp")))


func test_neither_a_quit_nor_an_end_brings_back_a_deleted_save():
	await in_new_process("play_and_delete", ["1"], ON_QUIT)
	await play_and_delete("2")
	await ends(WSRF.end_game())
	assert_eq(slots(), [])


func play_and_delete(slot: String):
	WSRF.active_slot = slot
	await ends(WSRF.quick_load())
	assert_true(WSRF.delete_save(slot))


func test_a_game_that_quits_on_the_line_after_its_end_is_saved():
	var process := start_process("end_and_quit")
	assert_eq([await process.finished(), Array(process.trouble())], [0, []])
	assert_eq(await coins_in("1"), 5)


func end_and_quit():
	await ends(WSRF.continue_game("1"))
	named("Player").coins = 5
	WSRF.end_game()
	get_tree().quit()


func test_the_play_time_stops_while_the_tree_is_paused():
	var played := func(): return WSRF.build_save_data().summary.play_seconds
	get_tree().paused = true
	var before: float = played.call()
	OS.delay_msec(20)
	await frames(2)
	assert_eq(played.call(), before)
	get_tree().paused = false
	OS.delay_msec(20)
	await frames(2)
	assert_true(played.call() > before)


func test_a_save_that_is_due_is_made_as_the_game_quits():
	await in_new_process("win_and_quit", [], {"wsrf/save/autosave": WSRF.AUTOSAVE_CONSUMED})
	await ends(WSRF.continue_game("1"))
	assert_eq(named("Boss"), null)


func win_and_quit():
	await ends(WSRF.continue_game("1"))
	named("Boss").free()

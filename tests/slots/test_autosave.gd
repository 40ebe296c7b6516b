extends "slots_test.gd"
## Saves after an event, on a timer and on suspension, and holding them.

const TWO_SECONDS := 120

## The result of each save that has ended.
var _saves := []
var _begun := 0


func before_each():
	await make_game()
	await ends(WSRF.start_game("1"))
	_saves = []
	_begun = 0
	WSRF.save_completed.connect(func(result): _saves.append(result.code))
	WSRF.operation_started.connect(func(ticket): _begun += int(ticket.kind == "save"))


func set_save(setting: String, value):
	ProjectSettings.set_setting("wsrf/save/" + setting, value)


## Gives how many saves begin on their own in that many frames, and waits for their end.
func saves_in(count := TWO_SECONDS) -> int:
	var before := [_begun, _saves.size()]
	await frames(count)
	# Any number of frames may pass until a save has ended, so the timer must not count those.
	var interval = ProjectSettings.get_setting("wsrf/save/autosave_seconds")
	set_save("autosave_seconds", 0.0)
	await until(func(): return _saves.size() - before[1] >= _begun - before[0])
	set_save("autosave_seconds", interval)
	return _begun - before[0]


func suspend():
	get_tree().notification(MainLoop.NOTIFICATION_APPLICATION_PAUSED)


func test_each_flag_saves_after_its_own_event_only():
	await light("Camp")
	for flags in [0, WSRF.AUTOSAVE_CONSUMED, WSRF.AUTOSAVE_DOOR, WSRF.AUTOSAVE_DEATH]:
		await ends(WSRF.continue_game())
		set_save("autosave", flags)
		named("Wolf").free()
		named("Boss" if named("Boss") else "Coin").free()
		var counts := [await saves_in()]
		await ends(WSRF.go_to(MINES))
		counts.append(await saves_in())
		await ends(WSRF.respawn())
		counts.append(await saves_in())
		assert_eq(counts, [flags & 1, flags >> 1 & 1, flags >> 2], str(flags))
		set_save("autosave", 0)
		await ends(WSRF.reset_region("*", WSRF.REASON_MANUAL, true))
		await ends(WSRF.quick_save())


func test_a_reported_death_is_saved_once_however_long_it_plays():
	await light("Camp")
	set_save("autosave", WSRF.AUTOSAVE_DEATH)
	for seconds in [0.0, 3.0]:
		named("Player").get_node("State").death_seconds = seconds
		WSRF.report_death()
		assert_eq([await saves_in(), await saves_in(2 * TWO_SECONDS)], [1, 0], str(seconds))
	await ends(WSRF.continue_game())
	assert_eq(WSRF.deaths, 2)


func test_events_that_come_close_together_share_one_save():
	set_save("autosave", WSRF.AUTOSAVE_CONSUMED)
	named("Boss").free()
	assert_eq(await saves_in(20), 0)
	named("Coin").free()
	assert_eq([await saves_in(100), await saves_in()], [1, 0])
	await ends(WSRF.continue_game())
	assert_eq([named("Boss"), named("Coin")], [null, null])


func test_a_due_save_is_made_before_another_game_begins():
	set_save("autosave", WSRF.AUTOSAVE_CONSUMED)
	named("Boss").free()
	await frames(3)
	await ends(WSRF.start_game("2"))
	assert_eq([await saves_in(), slots()], [0, ["1"]])
	await ends(WSRF.continue_game())
	assert_eq(named("Boss"), null)


func test_a_due_save_is_made_though_a_death_has_begun_its_respawn():
	await light("Camp")
	set_save("autosave", WSRF.AUTOSAVE_DEATH)
	var deaths := 0
	for leave in [WSRF.new_game_plus, WSRF.continue_game, WSRF.start_game.bind("2")]:
		var death := WSRF.report_death()
		await WSRF.respawn_started
		await ends(leave.call())
		await ends(death, "already_in_state")
		await ends(WSRF.continue_game("1"))
		deaths += 1
		assert_eq([WSRF.deaths, WSRF.cycle], [deaths, 0])


func test_the_timer_counts_only_play_in_a_level():
	set_save("autosave_seconds", 1.5)
	assert_eq(await saves_in(), 1)
	get_tree().paused = true
	assert_eq(await saves_in(), 0)
	get_tree().paused = false
	await open_scene(TITLE)
	assert_eq(await saves_in(), 0)


func test_no_autosave_brings_back_a_deleted_slot():
	await light("Camp")
	WSRF.delete_save("1")
	set_save("autosave_seconds", 0.5)
	assert_eq([await saves_in(), slots()], [0, []])


func test_a_deletion_stops_autosaves_only_if_the_games_own_file_is_gone():
	WSRF.active_slot = "Hero"
	await light("Camp")
	var ignores_case := WSRF.delete_save("hero")
	set_save("autosave_seconds", 0.5)
	assert_eq([await saves_in() == 0, WSRF.has_save("Hero")], [ignores_case, not ignores_case])


func test_autosaves_go_on_after_a_deletion_that_failed():
	await light("Camp")
	DirAccess.remove_absolute("user://wsrf/1.json")
	DirAccess.make_dir_absolute("user://wsrf/1.json")
	expect_error("1.json can't be deleted")
	assert_false(WSRF.delete_save("1"))
	DirAccess.remove_absolute("user://wsrf/1.json")
	set_save("autosave_seconds", 0.5)
	assert_true(await saves_in() > 0)


func test_a_hold_puts_off_automatic_saves_and_refuses_others():
	WSRF.hold_saves("intro")
	WSRF.hold_saves("music")
	await ends(WSRF.rest(named("Camp")))
	refused(WSRF.quick_save(), "saves_held")
	WSRF.release_saves("intro")
	expect_warning('saves are held for "music"')
	WSRF.release_saves("musik")
	assert_eq([await saves_in(), _saves, slots()], [0, [], []])
	named("Player").coins = 3
	WSRF.release_saves("music")
	assert_eq([await saves_in(), await coins_in("1")], [1, 3])


func test_a_respawn_ends_the_holds_and_a_load_drops_the_held_save_too():
	await light("Camp")
	WSRF.hold_saves("intro")
	await ends(WSRF.rest(named("Camp")))
	await ends(WSRF.respawn())
	assert_eq(await saves_in(), 1)
	WSRF.hold_saves("intro")
	await ends(WSRF.rest(named("Camp")))
	await ends(WSRF.quick_load())
	assert_eq(await saves_in(), 0)
	await ends(WSRF.quick_save())


func test_a_save_from_before_a_hold_is_made_unless_it_has_to_wait():
	var early := WSRF.quick_save()
	WSRF.rest(named("Camp"))
	var waiting := WSRF.quick_save()
	WSRF.hold_saves("intro")
	await ends(early)
	await ends(waiting, "saves_held")


func test_a_suspended_game_is_saved_before_its_next_frame():
	named("Player").coins = 3
	suspend()
	assert_eq(slots(), [])
	set_save("save_on_quit", true)
	await frames(2)
	suspend()
	assert_eq(slots(), ["1"])
	assert_eq([await saves_in(5), _saves, await coins_in("1")], [1, ["ok"], 3])
	var saved := file_of("1")
	WSRF.hold_saves("intro")
	suspend()
	assert_eq([await saves_in(5), file_of("1")], [0, saved])


func test_a_failed_automatic_save_is_printed_and_shown():
	break_the_disk()
	set_save("save_on_quit", true)
	set_save("autosave", WSRF.AUTOSAVE_CONSUMED)
	await frames(2)
	for cause in [named("Boss").free, suspend, WSRF.end_game]:
		var presenter: Object = load("res://menu/recorder.gd").new()
		WSRF.presenter = presenter
		_saves = []
		expect_error("ended with save_failed")
		cause.call()
		await until(func(): return _saves and not WSRF.is_busy())
		await frames(2)
		assert_eq(_saves, ["save_failed"])
		assert_has(str(presenter.notifications), "Could not save")

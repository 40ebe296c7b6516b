extends "saves_test.gd"
## Where automatic saves go, the game's own data, and saving at the start and the end.

const ON_QUIT := {"wsrf/save/save_on_quit": true}


class Bridge:
	var saves := []
	var succeeds := true

	func _save_project(data, slot):
		await Engine.get_main_loop().process_frame
		saves.append([data, slot])
		return succeeds


class FileBridge:
	func _save_project(data, _slot):
		FileAccess.open("user://own.bin", FileAccess.WRITE).store_var(data)


func before_each():
	await start_level()


func score() -> Node:
	return get_node("/root/Score")


func test_the_mode_decides_where_an_automatic_save_goes():
	var expected := {
		WSRF.SAVE_DISABLED: [false, 0],
		WSRF.SAVE_QUICK: [true, 0],
		WSRF.SAVE_PROJECT: [false, 1],
		WSRF.SAVE_BOTH: [true, 1],
	}
	for mode in expected:
		await ends(WSRF.new_game())
		WSRF.delete_save("quick")
		WSRF.bridge = Bridge.new()
		ProjectSettings.set_setting("wsrf/save/mode", mode)
		await ends(WSRF.activate_site(node("Fire")))
		assert_eq([WSRF.has_save(), WSRF.bridge.saves.size()], expected[mode], str(mode))
	var data: Dictionary = WSRF.bridge.saves[0][0]
	assert_eq(JSON.parse_string(JSON.stringify(data)), JSON.parse_string(saved_text()))
	assert_eq(WSRF.bridge.saves[0][1], "quick")


func test_quick_save_writes_its_file_in_any_mode():
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_DISABLED)
	await save_health(3)
	assert_eq(await loaded_health(), 3)


func test_a_project_save_that_fails_is_reported_and_the_file_is_still_written():
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_BOTH)
	WSRF.bridge = Bridge.new()
	WSRF.bridge.succeeds = false
	expect_error("_save_project returned false")
	var result: WSRFResult = await WSRF.rest(node("Fire")).wait()
	assert_eq([result.ok, result.phase, WSRF.has_save()], [false, "save", true])


func test_data_that_is_no_save_changes_nothing():
	node("A").health = 5
	var endless := {}
	endless.again = endless
	var newer := WSRF.build_save_data().merged({"format_version": 2}, true)
	var cases := [[{}, "corrupt_save"], [endless, "save_too_large"], [newer, "future_version"]]
	for case in cases:
		assert_eq((await WSRF.apply_save_data(case[0]).wait()).code, case[1])
	assert_eq(node("A").health, 5)
	endless.clear()


func test_a_game_may_add_its_own_keys_to_the_data():
	node("A").health = 5
	var data := WSRF.build_save_data()
	data.camera = Vector3.ONE
	data[7] = [NAN, self]
	node("A").health = 6
	await ends(WSRF.apply_save_data(data))
	assert_eq(node("A").health, 5)


func test_a_listed_autoload_is_saved_and_outlasts_resets():
	score().points = 12
	await ends(WSRF.rest(node("Fire")))
	assert_eq(score().points, 12)
	assert_eq(await in_new_process("load_points"), 12)
	await ends(WSRF.new_game())
	assert_eq(score().points, 0)


func load_points():
	await ends(WSRF.quick_load())
	return score().points


func test_an_autoload_that_does_not_exist_is_named():
	expect_error('lists "Scroe"')
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray(["Score", "Scroe"]))
	await frames(3)


func test_load_on_start_continues_where_there_is_a_save():
	var settings := {"wsrf/save/load_on_start": true}
	assert_eq(await in_new_process("health_at_start", [], settings), -1)
	await save_health(8)
	assert_eq(await in_new_process("health_at_start", [], settings), 8)
	assert_eq(await in_new_process("health_at_start"), -1)


func health_at_start():
	await until(func(): return not WSRF.is_busy())
	return node("A").health if node("A") else -1


func test_save_on_quit_keeps_the_last_moment():
	await in_new_process("play_until_the_end")
	assert_false(WSRF.has_save())
	await in_new_process("play_until_the_end", [], ON_QUIT)
	await ends(WSRF.quick_load())
	assert_eq([node("A").health, node("B"), score().points], [4, null, 3])
	assert_eq(node("Player").position, Vector2(30, 40))


func test_save_on_quit_goes_by_the_mode():
	await in_new_process("play_until_the_end", [], ON_QUIT.merged({"wsrf/save/mode": 2}))
	assert_false(WSRF.has_save())
	await ends(WSRF.apply_save_data(FileAccess.open("user://own.bin", FileAccess.READ).get_var()))
	assert_eq(node("A").health, 4)


func play_until_the_end():
	WSRF.bridge = FileBridge.new()
	await open_scene(LEVEL)
	node("A").health = 4
	node("B").queue_free()
	node("Player").position = Vector2(30, 40)
	score().points = 3


func test_closing_the_game_on_its_title_screen_saves_nothing():
	await save_health(8)
	var before := saved_text()
	await in_new_process("load_nothing", [], ON_QUIT)
	assert_eq(saved_text(), before)


func load_nothing():
	assert_true(WSRF.has_save())


func test_quitting_waits_for_a_save_that_was_asked_for():
	for frames_before_quitting in [0, 1]:
		var process := start_process("save_and_quit", [frames_before_quitting])
		assert_eq([await process.finished(), Array(process.trouble())], [0, []])
		await ends(WSRF.quick_load())
		assert_eq([node("A").health, node("A").value.length()], [frames_before_quitting, 2_000_000])


func save_and_quit(frames_before_quitting: int):
	await open_scene(LEVEL)
	node("A").health = frames_before_quitting
	node("A").value = "x".repeat(2_000_000)
	WSRF.quick_save()
	await frames(frames_before_quitting)
	get_tree().quit()

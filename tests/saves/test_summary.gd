extends "saves_test.gd"
## What a slot screen learns of a save without loading it.


class Bridge:
	var answer = {}

	func _get_save_summary():
		return answer.call() if answer is Callable else answer


func save_with(answer) -> WSRFSaveInfo:
	WSRF.bridge = Bridge.new()
	WSRF.bridge.answer = answer
	await ends(WSRF.quick_save())
	return WSRF.list_saves()[0]


func test_the_games_summary_comes_back_with_its_types():
	await start_level()
	var summary := {
		"hero": "[b]Åsa[/b]", "level": 12, 3: [1.0, Vector2i(1, 2)], &"long": "x".repeat(100_000)
	}
	assert_eq((await save_with(summary)).summary, summary)
	assert_eq(await in_new_process("first_summary"), summary)


func first_summary():
	return WSRF.list_saves()[0].summary


func test_deaths_and_the_cycle_are_listed():
	await start_level()
	await WSRF.new_game_plus().wait()
	await WSRF.report_death().wait()
	await WSRF.report_death().wait()
	await ends(WSRF.quick_save())
	assert_eq([WSRF.list_saves()[0].deaths, WSRF.list_saves()[0].cycle], [2, 1])


func test_without_the_hook_or_the_setting_a_save_has_neither():
	await start_level()
	await ends(WSRF.quick_save())
	var info := WSRF.list_saves()[0]
	assert_eq([info.summary, info.get_screenshot(), info.too_new], [{}, null, false])
	assert_false("screenshot" in saved_text())


func test_a_bad_summary_is_named_and_never_stops_the_save():
	await start_level()
	expect_error('"sword" of the bridge\'s _get_save_summary is left out')
	expect_error('"nodes" of the bridge\'s _get_save_summary is left out')
	var info := await save_with({"sword": load(SWORD), "nodes": [node("A")], "gold": 5})
	assert_eq(info.summary, {"gold": 5})
	expect_error("must return a Dictionary")
	assert_eq((await save_with("text")).summary, {})
	info = await save_with(func(): return {"worlds": WSRF.build_save_data().has("worlds")})
	assert_eq(info.summary, {"worlds": true})


func test_an_edited_summary_loads_nothing_and_the_save_still_opens():
	await start_level()
	node("A").health = 7
	await save_with({"gold": 5})
	tamper('"String:gold",5', '"String:gold",{"Asset":{"path":"%s"}}' % SWORD)
	tamper('"summary":{', '"summary":{"screenshot":"not base64!",')
	var info := WSRF.list_saves()[0]
	assert_eq([info.summary, info.get_screenshot()], [{}, null])
	assert_eq(await loaded_health(), 7)


func test_a_listing_tells_a_newer_save_and_where_a_copy_came_from():
	await start_level()
	await save_health(1, "mine")
	await WSRF.new_game().wait()
	await save_health(2, "mine")
	write_file("user://wsrf/later.json", '{"format_version": 99}')
	var facts := Array(WSRF.list_saves()).map(func(info): return [info.kept_from, info.too_new])
	assert_eq(facts, [["", false], ["mine", false], ["", true]])


func test_listing_large_saves_reads_only_their_summaries():
	await start_level()
	node("A").set_meta("ballast", "x".repeat(2_000_000))
	await save_with({"notes": "y".repeat(40_000)})
	for slot in 19:
		DirAccess.copy_absolute(FILE, "user://wsrf/copy%d.json" % slot)
	# A reader that went on past the summary would meet the damage, and leave the save out.
	write_file(FILE, saved_text().left(150_000) + "}}}}")
	var before := bytes_read()
	assert_eq(WSRF.list_saves().size(), 20)
	assert_true(bytes_read() - before < 20 * 100_000)


## Only Linux tells. Elsewhere this is always zero.
func bytes_read() -> int:
	var file := FileAccess.open("/proc/self/io", FileAccess.READ)
	return int(file.get_line().get_slice(" ", 1)) if file else 0

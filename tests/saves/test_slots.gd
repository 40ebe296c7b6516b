extends "saves_test.gd"
## Slots, their summaries, and keeping progress that this game has not seen.


func before_each():
	await start_level()


func slots() -> Array:
	return Array(WSRF.list_saves()).map(func(info): return info.slot)


func test_a_listing_has_what_a_slot_screen_shows():
	ProjectSettings.set_setting("application/config/version", "1.2")
	await frames(30)
	await save_health(1, "first")
	WSRF.active_slot = "second"
	await ends(WSRF.activate_site(node("Fire")))
	assert_eq(slots(), ["second", "first"])
	var info := WSRF.list_saves()[0]
	assert_eq([info.game_version, info.world_name, info.site_name], ["1.2", "Level", "Fire"])
	assert_near(info.saved_at, Time.get_unix_time_from_system(), 600)
	assert_eq([info.play_seconds > 0, info.kept, WSRF.list_saves()[1].site_name], [true, false, ""])


func test_any_text_is_a_name_and_never_a_path():
	var names := ["../up", "/etc/x", "C:\\x", "user://x", "nul", ".", " ", "勇者 🔥", "a%2Fb", "a/b"]
	for index in names.size():
		await save_health(index, names[index])
	for index in names.size():
		assert_eq(await loaded_health(names[index]), index)
	names.reverse()
	assert_eq(slots(), names)
	assert_eq(DirAccess.get_directories_at("user://wsrf").size(), 0)
	assert_false(FileAccess.file_exists("user://up.json"))


func test_a_name_that_no_file_can_have_is_refused():
	var endless := "x".repeat(300)
	await ends(WSRF.quick_save(endless), "invalid_slot", WSRFResult.STATUS_REJECTED)
	await ends(WSRF.quick_load(endless), "invalid_slot", WSRFResult.STATUS_REJECTED)
	assert_eq([WSRF.has_save(endless), WSRF.delete_save(endless)], [false, false])


func test_deleting_takes_the_backup_too():
	await save_health(1)
	await save_health(2)
	await save_health(3, "other")
	assert_eq([WSRF.has_save(), WSRF.delete_save("quick"), WSRF.has_save()], [true, true, false])
	assert_false(WSRF.delete_save("quick"))
	assert_eq(Array(DirAccess.get_files_at("user://wsrf")), ["other.json"])


func test_the_directory_is_a_setting():
	for directory in ["user://deep/er/", "relative"]:
		ProjectSettings.set_setting("wsrf/save/directory", directory)
		await save_health(1)
	assert_true(FileAccess.file_exists("user://deep/er/quick.json"))
	assert_true(FileAccess.file_exists("user://relative/quick.json"))


func test_a_player_who_starts_without_loading_can_still_have_the_earlier_save():
	await save_health(42)
	await in_new_process("touch_a_checkpoint")
	assert_eq(kept_slots().size(), 1)
	assert_eq(await loaded_health(kept_slots()[0]), 42)
	assert_eq(await loaded_health(), 100)


func touch_a_checkpoint():
	await open_scene(LEVEL)
	await ends(WSRF.activate_site(node("Fire")))
	await ends(WSRF.quick_save())


func test_a_loaded_save_is_not_kept_but_one_from_before_a_new_game_is():
	await save_health(1)
	await ends(WSRF.new_game())
	await ends(WSRF.quick_load())
	await save_health(2)
	assert_eq(kept_slots(), [])
	await ends(WSRF.new_game())
	await save_health(3)
	assert_eq(await loaded_health(kept_slots()[0]), 2)


func test_the_newest_three_and_the_longest_played_stay():
	for health in range(1, 8):
		await save_health(health)
		if health == 2:
			var data: Dictionary = JSON.parse_string(saved_text())
			data.summary.play_seconds = 90000
			write_file(FILE, JSON.stringify(data))
		await ends(WSRF.new_game())
	var healths := []
	for slot in kept_slots():
		healths.append(await loaded_health(slot))
	assert_eq(healths, [6, 5, 4, 2])


func test_writes_keep_their_order_and_each_is_announced_once():
	var ended := []
	WSRF.save_completed.connect(func(result): ended.append(result.operation_id))
	var asked := []
	for health in 20:
		node("A").health = health
		asked.append(WSRF.quick_save().id)
		await frames(health % 2)
	await until(func(): return ended.size() >= 20)
	assert_eq(ended, asked)
	assert_eq(await loaded_health(), 19)


func test_a_load_right_after_a_save_finds_it():
	node("A").health = 9
	WSRF.quick_save()
	await ends(WSRF.quick_load())
	assert_eq(node("A").health, 9)

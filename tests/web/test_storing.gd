# needs: browser
extends "tabs_test.gd"
## What the browser holds once a save or a deletion has been reported.


func test_saves_backups_kept_copies_and_deletions_outlive_a_killed_tab():
	await save_health(1, "old")
	await save_health(2, "gone")
	await kill(await play("save_in_every_way"))
	assert_eq(slots(), ["old", kept_slots()[0], "quick", "é/勇"])
	assert_eq(await loaded_health(kept_slots()[0]), 1)
	assert_eq([await loaded_health("old"), await loaded_health("é/勇")], [3, 4])
	assert_eq([await loaded_health(), node("A").value.length()], [6, 400_000])
	write_file(FILE, "")
	await ends_warning(WSRF.quick_load(), ["backup"])
	assert_eq(node("A").health, 5)


func save_in_every_way():
	assert_true(WSRF.delete_save("gone"))
	await save_health(3, "old")
	await save_health(4, "é/勇")
	await save_health(5)
	node("A").value = noise(400_000)
	await save_health(6)


func test_a_deletion_outlives_a_tab_that_is_closed_with_no_further_frame():
	await save_health(1)
	await save_health(2)
	await close(await play("delete"))
	assert_eq(DirAccess.get_files_at("user://wsrf"), PackedStringArray())


func delete():
	assert_true(WSRF.delete_save("quick"))


func test_an_open_tab_sees_the_save_of_another_and_keeps_it_aside():
	await save_health(1)
	var tab = await play("load_and_save", [2])
	await until(func(): return '"health":2' in saved_text())
	await save_health(3)
	await kill(tab)
	assert_eq([await loaded_health(), await loaded_health(kept_slots()[0])], [3, 2])


func load_and_save(health: int):
	await ends(WSRF.quick_load())
	await save_health(health)


func test_a_save_outlives_the_engines_own_copying_and_a_closed_database():
	await kill(await play("save_beside_the_engine"))
	for slot in 5:
		assert_eq(await loaded_health(str(slot)), slot)


func save_beside_the_engine():
	for slot in 4:
		write_file("user://options.cfg", str(slot))
		await frames(slot)
		await save_health(slot, str(slot))
	await until(func(): return not JavaScriptBridge.eval("GodotFS._syncing"))
	JavaScriptBridge.eval("IDBFS.dbs['/userfs'].close()")
	await save_health(4, "4")


func test_where_the_browser_keeps_nothing_a_save_has_a_warning():
	await close(await play("save_in_vain", [], NO_WINDOW, true))
	assert_eq(slots(), [])
	ProjectSettings.set_setting("wsrf/save/directory", "/tmp/saves")
	await ends_warning(WSRF.quick_save(), ["wsrf/save/directory must be in user://"])


func save_in_vain():
	assert_false(OS.is_userfs_persistent())
	node("A").health = 7
	await ends_warning(WSRF.quick_save(), ["lost when the tab is closed"])
	assert_eq(await loaded_health(), 7)


func test_a_full_browser_fails_the_save_and_keeps_the_old_one():
	var tab = await play("save_until_full")
	await kill(tab)
	WSRFTestTab.page().limitStorage(null)
	await frames()
	assert_eq(await loaded_health(), int(tab.output.get_slice("stored ", 1).get_slice("\n", 0)))


func save_until_full():
	expect_error("QuotaExceededError")
	await save_health(0)
	WSRFTestTab.page().limitStorage(1)
	node("A").value = noise(100_000)
	# Chromium asks for its limit anew only after some time.
	for health in range(1, 120):
		node("A").health = health
		var result: WSRFResult = await WSRF.quick_save().wait()
		if not result.ok:
			assert_eq(result.code, "save_failed")
			print("stored ", health - 1)
			return
		OS.delay_msec(1000)
	fail("the browser stored every save")

extends "title_fixture.gd"
## The ready-made title menu and slot list, played with keys, a pad and the mouse.


func test_a_first_game_starts_in_the_chosen_slot():
	await open_title()
	assert_eq([on_screen().Continue.disabled, on_screen().Load.disabled], [true, true])
	assert_eq(focused(), "New Game")
	await keys([KEY_ENTER, KEY_DOWN])
	assert_eq(focused_row(), "Slot 2")
	await key(KEY_ENTER)
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_2", []])


func test_continue_takes_the_newest_and_load_any_other():
	await play("slot_3", "Tower")
	await play("slot_1")
	await open_title()
	await pad(JOY_BUTTON_A)
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_1", ["Camp"]])
	await open_title()
	await click(on_screen().Load)
	assert_has(on_screen(), "Ashen Crossing, Valley")
	assert_true(on_screen().Empty.get_parent().get_parent().disabled)
	var today := Time.get_date_string_from_system()
	assert_true(on_screen().keys().any(func(text): return text.match("0:00:0? *%s *" % today)))
	await click(on_screen()["Slot 3"])
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_3", ["Tower"]])


func test_back_returns_to_the_title_page():
	await open_title()
	await key(KEY_ENTER)
	assert_false("Quit" in on_screen())
	await pad(JOY_BUTTON_B)
	assert_eq([focused(), "Slot 1" in on_screen()], ["New Game", false])


func test_overwriting_asks_first_and_the_old_game_can_be_recovered():
	await play("slot_1", "Tower")
	await open_title()
	await keys([KEY_DOWN, KEY_ENTER, KEY_ENTER])
	assert_eq(focused(), "Cancel")
	await key(KEY_ENTER)
	assert_eq([focused_row(), lit_sites()], ["Slot 1", ["no level"]])
	await keys([KEY_ENTER, KEY_DOWN, KEY_ENTER])
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_1", []])
	await get_tree().current_scene.get_node("Camp/RestSite").activate().wait()
	await WSRF.quick_save().wait()

	await open_title()
	await click(on_screen().Load)
	assert_true(on_screen().Recover.global_position.y > on_screen()["Slot 3"].global_position.y)
	await keys([KEY_UP, KEY_ENTER, KEY_DOWN, KEY_ENTER])
	await until(
		func(): return not WSRF.list_saves()[0].kept and "Tower" in WSRF.list_saves()[0].site_name
	)
	# The copy goes only once the slot's file has been flushed.
	await until(func(): return WSRF.list_saves().size() < 3)
	await settle()
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_1", ["Tower"]])
	var saves := Array(WSRF.list_saves()).map(func(save): return [save.kept, save.site_name])
	assert_eq(saves, [[false, "Tower"], [true, "Ashen Crossing"]])


func test_deleting_asks_first():
	await play("slot_1")
	await open_title(SLOT_LIST)
	await key(KEY_RIGHT)
	assert_eq(focused(), "Delete")
	await keys([KEY_ENTER, KEY_ESCAPE])
	assert_eq([focused(), WSRF.has_save("slot_1")], ["Delete", true])
	await keys([KEY_ENTER, KEY_DOWN, KEY_ENTER])
	assert_eq([WSRF.has_save("slot_1"), "Delete" in on_screen()], [false, false])
	await key(KEY_ENTER)
	assert_eq([WSRF.active_slot, lit_sites()], ["slot_1", []])


func test_a_damaged_or_newer_save_says_so_in_plain_words():
	await play("slot_3")
	var text := FileAccess.get_file_as_string("user://wsrf/slot_3.json")
	DirAccess.remove_absolute("user://wsrf/slot_3.json.bak")
	write_file("user://wsrf/slot_3.json", text.left(-20))
	write_file("user://wsrf/slot_1.json", "{")
	write_file("user://wsrf/slot_2.json", '{"format_version": 99}')
	await open_title(SLOT_LIST)
	assert_has(on_screen(), "This save is damaged")
	assert_has(on_screen(), "This save needs a newer version of the game")
	assert_eq(focused_row(), "Slot 3")
	await key(KEY_ENTER)
	assert_has(on_screen(), "Could not load")
	assert_true(on_screen()["Slot 3"].get_parent().get_parent().disabled)
	assert_false(".json" in str(on_screen().keys()))


func test_a_load_from_the_backup_tells_the_player():
	await play("slot_1")
	await WSRF.quick_save().wait()
	write_file("user://wsrf/slot_1.json", "{")
	await open_title()
	await key(KEY_ENTER)
	assert_eq(lit_sites(), ["Camp"])
	assert_has(on_screen(), "This save was damaged, so the one before it was loaded")


func test_any_other_save_is_offered_and_its_name_stays_text():
	await play("[b]mine[/b] {number} %s")
	ProjectSettings.set_setting("wsrf/game/slots", 1)
	await open_title(SLOT_LIST)
	assert_has(on_screen(), "Other Saves")
	assert_false("Slot 2" in on_screen())
	await click(on_screen()["[b]mine[/b] {number} %s"])
	assert_eq(lit_sites(), ["Camp"])


func test_it_works_in_any_scene_also_a_paused_one():
	for root_class in ["Node", "Node2D", "Node3D"]:
		await open_title(TITLE_MENU, root_class)
		add(Camera2D.new()).position = Vector2(5000, 5000)
		get_tree().paused = true
		await frames(3)
		var entry: Control = on_screen()["New Game"]
		var middle := entry.get_global_transform_with_canvas() * (entry.size / 2)
		assert_near(middle.x, get_viewport().get_visible_rect().get_center().x, 2.0, root_class)
		await click(middle)
		assert_has(on_screen(), "Slot 1")
		menu.hide()
		await frames(2)
		assert_false("Slot 1" in on_screen() or "New Game" in on_screen())
		get_tree().paused = false


func test_the_games_own_entries_and_theme():
	await open_title()
	var chosen := []
	menu.entry_chosen.connect(chosen.append)
	menu.title = "Last Ember"
	menu.extra_entries = ["Options"]
	await frames(3)
	await click(on_screen().Options)
	assert_eq([chosen, "Last Ember" in on_screen()], [["Options"], true])
	menu.hide()
	await frames(2)
	menu.get_parent().theme = Theme.new()
	menu.get_parent().theme.default_font_size = 11
	menu.show()
	await frames(3)
	assert_eq(on_screen().Options.get_theme_font_size("font_size"), 11)

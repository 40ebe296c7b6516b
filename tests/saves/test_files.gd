extends "saves_test.gd"
## Files that are damaged, rewritten, too large or too new, and disks that fail.


func before_each():
	await start_level()


func refused(code: String, text: String, status := WSRFResult.STATUS_FAILED) -> void:
	node("A").health = 55
	assert_has((await ends(WSRF.quick_load(), code, status)).message, text)
	assert_eq(node("A").health, 55, "a load that fails changes nothing")


func test_no_file_is_no_save():
	await refused("no_save", "quick", WSRFResult.STATUS_REJECTED)
	assert_eq([WSRF.has_save(), WSRF.list_saves().size()], [false, 0])
	assert_false(DirAccess.dir_exists_absolute("user://wsrf"))


func test_a_file_of_zeros_loads_from_a_backup_that_the_next_save_leaves_good():
	await save_health(1)
	await save_health(2)
	var zeros := FileAccess.get_file_as_bytes(FILE)
	zeros.fill(0)
	write_bytes(FILE, zeros)
	await ends_warning(WSRF.quick_load(), ["backup"])
	assert_eq(node("A").health, 1)
	node("A").health = 3
	await ends(WSRF.activate_site(node("Fire")))
	assert_eq(await loaded_health(), 3)
	write_file(FILE, saved_text().left(100))
	await ends_warning(WSRF.quick_load(), ["backup"])
	assert_eq([node("A").health, kept_slots()], [1, []])


func test_with_no_good_copy_the_load_fails():
	await save_health(1)
	write_file(FILE, "")
	await refused("corrupt_save", "quick.json")


func test_a_full_disk_fails_the_save_and_leaves_the_old_one():
	# needs: desktop
	expect_error("save_failed")
	await save_health(1)
	var aside := "%s.%d.tmp" % [FILE, OS.get_process_id()]
	if OS.get_name() == "Linux":
		DirAccess.open("user://").create_link("/dev/full", aside)
	else:
		# To Windows a folder in the way looks like a lock, so the save tries further names.
		DirAccess.make_dir_absolute(aside)
		for attempt in range(1, 9):
			DirAccess.make_dir_absolute("%s.%d.%d.tmp" % [FILE, attempt, OS.get_process_id()])
	node("A").health = 2
	var result := await ends(WSRF.quick_save(), "save_failed", WSRFResult.STATUS_FAILED)
	assert_has(result.message, "No space left" if OS.get_name() == "Linux" else "quick.json")
	assert_eq(await loaded_health(), 1)
	DirAccess.remove_absolute(aside)
	await save_health(3)
	assert_eq(await loaded_health(), 3)


func test_a_backup_that_cannot_be_replaced_stops_no_save_and_no_deletion():
	await save_health(1)
	write_file(FILE + ".bak/in_the_way", "")
	expect_warning("quick.json.bak can't be replaced")
	await save_health(2)
	assert_eq(await loaded_health(), 2)
	expect_warning("quick.json.bak can't be deleted")
	assert_eq([WSRF.delete_save("quick"), WSRF.has_save()], [true, false])


func test_a_file_that_went_through_an_editor_loads_the_same():
	node("A").value = ["é勇🔥\r\n", 1 << 60, 0.1, {2: 3}]
	await ends(WSRF.activate_site(node("Fire")))
	await ends(WSRF.rest(node("Fire")))
	node("A").value = ["é勇🔥\r\n", 1 << 60, 0.1, {2: 3}]
	node("B").free()
	await save_health(7)
	var data: Dictionary = JSON.parse_string(saved_text())
	data.added_by_a_tool = [{worlds = 1}]
	var sorted := JSON.stringify(data, "    ").replace("\n", "\r\n")
	var backwards := JSON.stringify(reversed(data), "\t", false)
	var big_endian := sorted.to_utf16_buffer()
	big_endian.bswap16()
	var forms := [
		sorted.to_utf8_buffer(),
		PackedByteArray([0xef, 0xbb, 0xbf]) + backwards.to_utf8_buffer(),
		PackedByteArray([0xff, 0xfe]) + backwards.to_utf16_buffer(),
		PackedByteArray([0xfe, 0xff]) + big_endian,
	]
	for form in forms:
		await ends(WSRF.new_game())
		write_bytes(FILE, form)
		assert_eq(await loaded_health(), 7)
		assert_eq([node("A").value, node("B")], [["é勇🔥\r\n", 1 << 60, 0.1, {2: 3}], null])
		assert_eq(WSRF.get_checkpoint(), node("Fire/Site").get_site_id())
		assert_eq(WSRF.list_saves()[0].site_name, "Fire")


func test_utf16_without_a_byte_order_mark_is_refused_with_the_cause():
	await save_health(1)
	write_bytes(FILE, saved_text().to_utf16_buffer())
	await refused("corrupt_save", "UTF-16 with a byte order mark")


func reversed(value):
	if value is Array:
		return value.map(reversed)
	if value is not Dictionary:
		return value
	var keys: Array = value.keys()
	keys.reverse()
	return keys.reduce(func(all, key): return all.merged({key: reversed(value[key])}), {})


func test_a_file_past_a_limit_is_refused():
	await save_health(1)
	var file := FileAccess.open(FILE, FileAccess.READ_WRITE)
	file.resize(257 << 20)
	file.close()
	await refused("save_too_large", "max_megabytes", WSRFResult.STATUS_REJECTED)
	write_file(FILE, "[".repeat(1_000_000))
	await refused("save_too_large", "128 levels", WSRFResult.STATUS_REJECTED)


func test_a_save_past_the_limit_is_not_written():
	ProjectSettings.set_setting("wsrf/save/max_megabytes", 1)
	await save_health(1)
	node("A").value = "x".repeat(1 << 20)
	await ends(WSRF.quick_save(), "save_too_large", WSRFResult.STATUS_FAILED)
	expect_error("max_megabytes", 2)
	assert_eq(WSRF.build_save_data(), {})
	assert_eq(await loaded_health(), 1)


func test_a_save_with_too_many_values_for_its_limit_is_neither_read_nor_written():
	await save_health(1)
	node("A").value = range(50_000).map(func(_index): return 0)
	await ends(WSRF.quick_save("dense"))
	var data := WSRF.build_save_data()
	ProjectSettings.set_setting("wsrf/save/max_megabytes", 1)
	expect_error("raise wsrf/save/max_megabytes from 1 to 3")
	await ends(WSRF.quick_save(), "save_too_large", WSRFResult.STATUS_FAILED)
	await ends(WSRF.quick_load("dense"), "save_too_large", WSRFResult.STATUS_REJECTED)
	await ends(WSRF.apply_save_data(data), "save_too_large", WSRFResult.STATUS_REJECTED)
	node("A").value = PackedInt32Array(node("A").value)
	await ends(WSRF.quick_save())
	ProjectSettings.set_setting("wsrf/save/max_megabytes", 3)
	await ends(WSRF.quick_load("dense"))
	assert_eq([typeof(node("A").value), node("A").value.size()], [TYPE_ARRAY, 50_000])


func test_a_newer_file_is_refused_and_its_bytes_outlast_a_save():
	await save_health(1)
	await save_health(2)
	tamper('"format_version":1', '"format_version":99')
	var newer := saved_text()
	await refused("future_version", "newer", WSRFResult.STATUS_REJECTED)
	assert_eq(saved_text(), newer)
	await save_health(3)
	assert_eq(saved_text("user://wsrf/%s.json" % kept_slots()[0]), newer)


func test_a_world_that_cannot_be_read_is_kept_while_the_others_load():
	await open_scene(write_level([make_actor("A"), make_player()], "res://cave.tscn"))
	node("A").value = "in the cave"
	await open_scene(LEVEL)
	await save_health(1)
	tamper('"String:in the cave"', '"Hologram:in the cave"')
	await ends(WSRF.new_game())
	await ends_warning(WSRF.quick_load(), ["cave.tscn"])
	assert_eq(node("A").health, 1)
	await open_scene("res://cave.tscn")
	assert_eq(node("A").value, null)
	await ends(WSRF.quick_save())
	assert_has(JSON.stringify(WSRF.build_save_data()), "Hologram")
	tamper('"Hologram:in the cave"', '"String:in the cave"')
	await ends(WSRF.quick_load())
	assert_eq(node("A").value, "in the cave")


func test_a_new_game_carries_no_quarantined_world():
	await save_health(1)
	tamper('"health":1', '"health":"Hologram:1"')
	await ends_warning(WSRF.quick_load(), ["level.tscn"])
	await ends(WSRF.new_game())
	assert_false("Hologram" in JSON.stringify(WSRF.build_save_data()))

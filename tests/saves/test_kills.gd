extends "saves_test.gd"
## A real game that saves in a loop is killed at random moments. $WSRF_KILLS says how often.


func test_a_whole_save_no_older_than_the_last_reported_outlasts_every_kill():
	var kills := int(OS.get_environment("WSRF_KILLS")) if OS.has_environment("WSRF_KILLS") else 4
	timeout_seconds = 60.0 * kills
	var random := RandomNumberGenerator.new()
	random.seed = 1
	await start_level()
	var health := 0
	var mid_write := 0
	for kill in kills:
		# Every other game has not loaded the save, and so keeps it aside first.
		var game := start_process("save_forever", [health + 1, kill % 2 == 1])
		assert_true(await game.said("written" if kill % 3 < 2 else "saving"), game.errors)
		OS.delay_usec(random.randi_range(0, 60_000))
		game.kill()
		game.is_running()
		var reported := health
		for line in game.output.split("\n"):
			if line.begins_with("written"):
				reported = int(line)
		var files := Array(DirAccess.get_files_at("user://wsrf"))
		mid_write += int(files.any(func(file): return file.ends_with(".tmp")))
		health = await loaded_health()
		assert_true(health >= reported, "loaded %d after %d was reported" % [health, reported])
		assert_true(node("B").value == padding(health), "both actors are from one save")
		print("%d kills, %d with half a write left; %d saves" % [kill + 1, mid_write, health])


func save_forever(first: int, loads: bool):
	await open_scene(LEVEL)
	if loads:
		await ends(WSRF.quick_load())
	print("saving")
	for health in range(first, first + 100_000):
		node("A").health = health
		node("B").value = padding(health)
		if (await WSRF.quick_save().wait()).ok:
			print("written ", health)


func padding(health: int) -> String:
	return str(health).rpad(10).repeat(500)

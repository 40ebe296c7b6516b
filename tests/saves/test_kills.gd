# needs: desktop
extends "saves_test.gd"
## A real game that saves in a loop is killed at random moments, at least $WSRF_KILLS times.

## So many kills must come in the middle of a write. Until they have, each kill waits for a write.
const MID_WRITE_KILLS := 2
## A write can end between the look at the folder and the kill, so more kills may be needed.
const SPARE_KILLS := 30


func test_a_whole_save_no_older_than_the_last_reported_outlasts_every_kill():
	var kills := int(OS.get_environment("WSRF_KILLS")) if OS.has_environment("WSRF_KILLS") else 4
	timeout_seconds = 60.0 * (kills + SPARE_KILLS)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	await start_level()
	var health := 0
	var mid_write := 0
	for kill in kills + SPARE_KILLS:
		if kill >= kills and mid_write >= MID_WRITE_KILLS:
			break
		# Every other game has not loaded the save, and so keeps it aside first.
		var game := start_process("save_forever", [health + 1, kill % 2 == 1])
		assert_true(await game.said("written" if kill % 3 < 2 else "saving"), game.errors)
		OS.delay_usec(random.randi_range(0, 60_000))
		if mid_write < MID_WRITE_KILLS:
			wait_for_write(game)
		game.kill()
		game.is_running()
		var reported := health
		for line in game.output.split("\n"):
			if line.begins_with("written"):
				reported = int(line)
		mid_write += int(has_unfinished_file(game))
		health = await loaded_health()
		assert_true(health >= reported, "loaded %d after %d was reported" % [health, reported])
		assert_true(node("B").value == padding(health), "both actors are from one save")
		print("%d kills, %d with half a write left; %d saves" % [kill + 1, mid_write, health])
	assert_true(mid_write >= MID_WRITE_KILLS, "%d kills came in the middle of a write" % mid_write)


## Blocks, since a write may take less than a frame.
func wait_for_write(game: WSRFTestProcess) -> void:
	var deadline := Time.get_ticks_msec() + 5000 * slowness()
	while Time.get_ticks_msec() < deadline and game.is_running() and not has_unfinished_file(game):
		OS.delay_usec(50)


## The name has the process's ID, so a file that an earlier kill left does not count.
func has_unfinished_file(game: WSRFTestProcess) -> bool:
	var files := Array(DirAccess.get_files_at("user://wsrf"))
	return files.any(func(file): return file.ends_with(".%d.tmp" % game.pid))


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

extends WSRFTest
## Plays long histories in a small game, and holds the world to a model of what the player did.
## README.md beside this file has the switches.

const Levels := preload("levels.gd")
const Parts := preload("parts.gd")
const Session := preload("session.gd")
const Setup := preload("setup.gd")
const STEPS_SHOWN := 15
## Histories that chance seldom comes upon, by the part that they need, each with a seed.
const RARE := {
	drop_and_leave = [1, "kill boss meadow/boss &; leave change_scene cave; leave swap meadow"],
	restart_level = [1, "kill boss meadow/boss; leave swap meadow; leave replace meadow"],
	renamed_parent = [1, "kill boss meadow/boss; save; update"],
	painted_tile = [1, "take coin meadow/tile_coin; save; update"],
	patched_ground = [1, "dig cell meadow/ground; save; update"],
	gate_tween = [1, "open lever meadow/gate ~; save; load"],
	coin_tween = [1, "take coin meadow/fading_coin ~; save; load"],
	save_and_swap = [1, "rest fire; save &; leave swap cave; load; die"],
	reported_deaths =
	[1, "rest flag; earn 5; perish &; quit save; recover; perish &; leave swap cave; recover"],
	late_pickups = [1, "detach; forget meadow"],
	slots = [2, "kill boss meadow/boss; rest flag; end; take coin meadow/coin; continue; start"],
	new_game_plus =
	[1, "take coin meadow/coin; rest fire; next_cycle lit; travel meadow fire; end"],
	carry_in_saves =
	[6, "rest fire; leave swap tower; lift crate tower/crate; save; load; leave swap tower"],
}


func test_random_histories():
	var length := int(OS.get_environment("WSRF_STEPS"))
	var written := Array(OS.get_environment("WSRF_HISTORY").split(";", false))
	var ends := OS.get_environment("WSRF_SEEDS").split("..", false)
	for number in range(int(ends[0]), int(ends[1])) if ends else [1, 2]:
		await play(number, Parts.chosen(), 0 if written else (length if length else 200), written)


func test_rare_histories():
	var parts := Parts.chosen()
	await play(1, parts, 0, ["take coin meadow/coin", "kill boss meadow/boss", "quit save"])
	for part: String in RARE:
		if part in parts:
			await play(RARE[part][0], parts, 0, Array(RARE[part][1].split("; ")))


## Plays the written steps, and then random ones until there have been `length`.
func play(number: int, parts: Array, length: int, written := []) -> void:
	assert_eq(parts.filter(func(part): return part not in Parts.ALL), [], "unknown parts")
	timeout_seconds += 120 + length
	# The runner takes a long silence for a hang.
	print("Playing seed ", number)
	var setup := Setup.new(number, parts)
	var history := {seed = number, parts = parts, length = length, written = written, steps = []}
	for save in WSRF.list_saves():
		WSRF.delete_save(save.slot)
	Levels.new(self, setup, false).write()
	while "finished" not in history and not history.get("faults"):
		if history.steps and history.steps.back() == "update":
			Levels.new(self, setup, true).write()
		history = await _play_session(history)
	if history.faults:
		fail(_report(setup, history))


func _play_session(history: Dictionary) -> Dictionary:
	Session.write(history)
	var process := start_game(["--fixed-fps", "60", "--", Session.ARGUMENT])
	var exit_code := await process.finished()
	var played := Session.read()
	var trouble := Array(process.trouble()).filter(func(line): return not Session.is_excused(line))
	if not played.get("faults") and (exit_code != 0 or trouble or played == history):
		played.faults = ["the process ended with code %d:\n%s" % [exit_code, process.errors]]
	return played


func _report(setup: Setup, history: Dictionary) -> String:
	var steps: Array = history.steps
	var lines := ["%s, step %d, parts: %s" % [setup, steps.size(), ",".join(setup.parts)]]
	lines += history.faults
	var thing: String = history.faults[0].get_slice(":", 0)
	for index in steps.size():
		if index >= steps.size() - STEPS_SHOWN or thing in steps[index].split(" "):
			lines.append("%5d  %s" % [index + 1, steps[index]])
	var path := write_file("res://made/seed_%d.txt" % setup.number, ";\n".join(steps))
	lines.append("Every step is in " + ProjectSettings.globalize_path(path))
	return "\n".join(lines)

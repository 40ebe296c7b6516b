extends Node
## What every case shares: the clock, the table and the state of play before a measurement.

const Clock := preload("clock.gd")
const Levels := preload("levels.gd")
const EMPTY := preload("empty.tscn")
const RIVAL_FILE := "user://savegame.save"

var rounds: int
var sizes: Array


## The main thread's milliseconds, from calling `action` to the end of the frame in which it ends.
## Waiting for another thread doesn't count, nor does the physics step.
func time(action: Callable) -> float:
	await frames(3)
	run_physics(false)
	var done := []
	var total := 0
	var since := Clock.ticks()
	_await_into(done, action)
	while true:
		await get_tree().process_frame
		total += Clock.ticks() - since
		if done:
			break
		OS.delay_msec(10)
		since = Clock.ticks()
	run_physics(true)
	return total / 1000.0


func run_physics(is_active: bool) -> void:
	PhysicsServer2D.set_active(is_active)
	PhysicsServer3D.set_active(is_active)


## The median time of each entry, by its key. An entry is `[prepare, action]`.
## They take turns, so that a machine whose speed drifts is fair to all. A first round warms up.
func race(entries: Dictionary) -> Dictionary:
	var times := {}
	for _round in rounds + 1:
		# `cargo xtask bench` takes a long silence for a hang.
		printraw("\r")
		for key in entries:
			await entries[key][0].call()
			times.get_or_add(key, []).append(await time(entries[key][1]))
	for key in times:
		times[key] = median(times[key].slice(1))
	return times


func measure(prepare: Callable, action: Callable) -> float:
	return (await race({only = [prepare, action]})).only


## Runs a case in a new process with an environment variable, and returns the number that it prints
## after the word "figure".
func figure_of_new_process(case: String, variable: String, value: String) -> float:
	OS.set_environment(variable, value)
	var project := ["--headless", "--path", ProjectSettings.globalize_path("res://")]
	var script := ["--script", "res://bench/main.gd", "--", case, "1"]
	var output := []
	OS.execute(OS.get_executable_path(), project + script, output)
	require("figure " in output[0], "the process of %s gives its figure" % case)
	return output[0].get_slice("figure ", 1).to_float()


func median(values: Array) -> float:
	values.sort()
	return values[values.size() / 2]


## Prints a row whose target is that `ours` is at most `limit` times `other`.
func compare(label: String, ours: float, other: float, limit := INF, unit := Clock.unit()) -> void:
	var figures := ["%.2f %s" % [ours, unit], "%.2f %s" % [other, unit], "%.2f×" % (ours / other)]
	var target := "" if is_inf(limit) else "≤ %s×" % limit
	_print_row(label, figures, target, ours <= other * limit)


## Prints a row whose target is that `ours` is at most `limit`.
func bound(label: String, ours: float, limit: float, unit: String) -> void:
	var target := "" if is_inf(limit) else "≤ %s %s" % [limit, unit]
	_print_row(label, ["%.2f %s" % [ours, unit], "", ""], target, ours <= limit)


## Prints how the times under `[key, size]` grew from the first size to the last.
func compare_growth(key: String, times: Dictionary, has_target := true) -> void:
	if sizes.size() > 1:
		var limit: float = 1.2 * sizes[-1] / sizes[0] if has_target else INF
		var label := "%s, %d / %d actors" % [key, sizes[-1], sizes[0]]
		compare(label, times[[key, sizes[-1]]], times[[key, sizes[0]]], limit)


## Prints the reset and the load of a level whose frames are busy, so a usual frame is taken off
## each time. `play` changes the level, and `check` is given the report of its reset.
func compare_level(
	title: String, bare: PackedScene, ours: PackedScene, play: Callable, check: Callable
) -> void:
	var reset_all := func(): check.call((await finish(WSRF.reset_region("*"))).reset_report)
	var play_again := func():
		await reset_all.call()
		await play.call()
	var entries := {
		bare = [clear, change_to.bind(bare)],
		reloading = [play, reload],
		ours = [clear, change_to.bind(ours)],
		frame = [play, func(): pass],
		reset = [play_again, reset_all],
	}
	var times := await race(entries)
	var frame: float = times.frame
	compare("reset of %s / reloading" % title, times.reset - frame, times.reloading - frame, 0.25)
	compare("load of %s / the bare level" % title, times.ours - frame, times.bare - frame, 1.2)


## A figure from wrong behaviour is worthless, so this fails the run.
func require(holds: bool, what: String) -> void:
	if not holds:
		push_error("not true in the benchmark: " + what)


func finish(ticket: WSRFTicket) -> WSRFResult:
	var result: WSRFResult = await ticket.wait()
	require(
		result.ok and result.warnings.is_empty(), "%s works: %s" % [ticket.kind, result.message]
	)
	return result


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func change_to(scene: PackedScene) -> void:
	get_tree().change_scene_to_packed(scene)
	await get_tree().scene_changed


func reload() -> void:
	get_tree().reload_current_scene()
	await get_tree().scene_changed


## Leaves the level, and has WSRF forget it.
func clear() -> void:
	await change_to(EMPTY)
	await finish(WSRF.new_game())


func start(scene: PackedScene) -> void:
	await clear()
	await change_to(scene)
	await frames(2)


func enemies() -> Array[Node]:
	return get_tree().current_scene.get_node("Enemies").get_children()


## Of every twenty enemies, four move and lose health and one is freed.
func fight(is_deadly := true) -> void:
	var all := enemies()
	for index in all.size():
		if index % 5 == 0:
			all[index].position += Vector3(randf(), 0, randf())
			all[index].get_node("Health").current -= 30
		elif is_deadly and index % 20 == 1:
			all[index].queue_free()
	await frames(1)


func start_fighting(scene: PackedScene, is_deadly := true) -> void:
	await start(scene)
	await fight(is_deadly)


## A level's first reset also indexes its scene and its scripts, so one comes before.
func start_fighting_again(scene: PackedScene, is_deadly := true) -> void:
	await start_fighting(scene, is_deadly)
	await reset()
	await fight(is_deadly)


func reset() -> WSRFResult:
	return await finish(WSRF.reset_region("Enemies"))


## Begins a new game, and fights in each world in turn.
func visit(worlds: Array) -> void:
	await clear()
	for world: PackedScene in worlds:
		await change_to(world)
		await frames(2)
		await fight()


func save() -> void:
	await finish(WSRF.quick_save())


## The rival of a save, after "Saving games" in Godot's manual.
func save_by_hand() -> void:
	var file := FileAccess.open(RIVAL_FILE, FileAccess.WRITE)
	for node in get_tree().get_nodes_in_group("persist"):
		file.store_line(JSON.stringify(node.call("save")))


func require_fresh(count: int) -> void:
	var all := enemies()
	var is_fresh := func(e): return e.position == e.home and e.get_node("Health").current == 100
	require(all.size() == count and all.all(is_fresh), "every enemy is as it began")


## Linux only. The engine's own counters don't see a library's memory.
func resident_kibibytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ).get_buffer(4096)
	return status.get_string_from_ascii().get_slice("RssAnon:", 1).get_slice("kB", 0).to_int()


func _await_into(done: Array, action: Callable) -> void:
	await action.call()
	done.append(true)


func _print_row(label: String, figures: Array, target: String, is_met: bool) -> void:
	var outcome := "" if target.is_empty() else "met" if is_met else "MISSED"
	print("| %-58s | %12s | %12s | %7s | %-12s | %-6s |" % ([label] + figures + [target, outcome]))

extends "game.gd"
## Each kind of operation is interrupted in each way from inside each of its signals and hooks.

signal released

const KINDS := [
	"activate",
	"rest",
	"respawn",
	"death",
	"travel",
	"go_to",
	"go_to_generated",
	"forget_world",
	"load",
	"new_game",
	"start_game",
	"continue_game",
	"end_game",
	"new_game_plus",
	"save",
	"reset",
]
const TRIPS := ["respawn", "death", "travel", "go_to", "go_to_generated", "load", "continue_game"]

## Signals and hooks are counted, and the interruption comes at this one.
var _due := -1
var _count := 0
var _interrupt: Callable
var _ticket: WSRFTicket
var _kind := ""
var _cave := ""
var _ends := {}
var _failures := {}
var _stalls := false
## Kept in the cache, since each of some hundred cases opens them.
var _scenes := []


func before_each():
	timeout_seconds = 240
	var values := {rest_on_first_activation = true, save_on_respawn = true}
	mines({save_on_respawn = true}, [player(), spawn_point("shaft", 60)])
	forest(values, [player()])
	_scenes = [MINES, FOREST, title()].map(func(path): return load(path))
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	for declared in ClassDB.class_get_signal_list("WSRF", true):
		WSRF.connect(declared.name, func(_a = 0, _b = 0, _c = 0): _moment())
	WSRF.operation_started.connect(func(ticket): _ends[ticket.id] = 0)
	WSRF.operation_completed.connect(func(result): _ends[result.operation_id] += 1)
	var failure := func(result):
		_failures[result.operation_id] = _failures.get(result.operation_id, 0) + 1
	use_bridge(
		{
			_apply_rest_effects = func(_ticket): await _hook(),
			_prepare_destination = func(_site): await _hook(),
			_save_project = func(_data, _slot): await _hook(),
			_handle_travel_failure = failure
		}
	)


func _moment():
	_count += 1
	if _count == _due:
		_interrupt.call()


func _hook():
	_moment()
	await frames()
	_moment()
	if _stalls:
		await released


func _ask(kind: String) -> WSRFTicket:
	var calls := {
		activate = WSRF.activate_site.bind(named("Camp") if scene() else null),
		rest = WSRF.rest.bind(named("Camp") if scene() else null),
		respawn = WSRF.respawn,
		death = WSRF.report_death,
		travel = WSRF.fast_travel.bind(_cave),
		go_to = WSRF.go_to.bind(MINES, "shaft"),
		go_to_generated = WSRF.go_to_generated.bind(MINES, {seed = 1}, "shaft"),
		forget_world = WSRF.forget_world.bind(FOREST),
		load = WSRF.quick_load,
		new_game = WSRF.new_game,
		start_game = WSRF.start_game.bind("", FOREST),
		continue_game = WSRF.continue_game.bind("quick"),
		end_game = WSRF.end_game.bind(TITLE),
		new_game_plus = WSRF.new_game_plus.bind(FOREST, true),
		save = WSRF.quick_save.bind("other"),
		reset = WSRF.reset_region.bind("*")
	}
	return calls[kind].call()


func _set_up():
	_due = -1
	_stalls = false
	await WSRF.new_game().wait()
	await open_scene(MINES)
	_cave = await light("Cave")
	await open_scene(FOREST)
	named("Wolf").free()
	if not WSRF.has_save():
		await ends(WSRF.quick_save())


## Gives the codes with which the operations ended, sorted.
func interrupt_everywhere(interrupt: Callable, check := func(): pass) -> Array:
	var codes := {}
	var errors := 0
	_interrupt = interrupt
	for kind in KINDS:
		for due in 100:
			await _set_up()
			_count = 0
			_due = due
			_kind = kind
			_ticket = _ask(kind)
			var completions := []
			_ticket.completed.connect(completions.append)
			if due == 0:
				interrupt.call()
			await until(func(): return completions and not 0 in _ends.values())
			var was_interrupted := _count >= due
			_due = -1
			await frames(2)
			released.emit()
			var result := _ticket.result
			var case := "%s at %d: %s" % [kind, due, result]
			assert_eq([completions, _ends[_ticket.id], WSRF.is_busy()], [[result], 1, false], case)
			var failed := result.status in [WSRFResult.STATUS_FAILED, WSRFResult.STATUS_TIMED_OUT]
			var stranded: bool = failed and kind in TRIPS and result.phase != "save"
			assert_eq(_failures.get(_ticket.id, 0), int(stranded), case)
			errors += int(result.code in ["site_missing", "timed_out"])
			codes[result.code] = true
			if kind == "death":
				assert_false(result.code in ["scene_changed", "site_missing", "no_player"], case)
			if not was_interrupted:
				assert_eq(result.code, "ok", case)
				break
			check.call()
	assert_true(_ends.values().all(func(count): return count == 1))
	if errors:
		expect_error("ended with", errors)
	for text in ["WSRF.respawn() left player 0 dead", "respawns at the level's start"]:
		var count := logged("warning").filter(func(line): return text in line).size()
		if count:
			expect_warning(text, count)
	codes.sort()
	return codes.keys()


func _free(names: Array):
	for node in names.map(named).filter(func(node): return node != null):
		node.free()


func test_the_site_is_freed():
	var never_waits := func():
		ProjectSettings.set_setting("wsrf/operations/timeout_seconds", 5.0)
		_free(["Camp", "Cave"])
	assert_eq(await interrupt_everywhere(never_waits), ["ok", "site_missing"])


func test_the_player_is_freed():
	assert_eq(await interrupt_everywhere(_free.bind(["Player"])), ["no_player", "ok"])


func test_the_scene_is_changed():
	var quit := func(): get_tree().change_scene_to_file(TITLE)
	var stays := func():
		var may_return := _kind == "death" and scene().name == &"Mines"
		assert_true(scene().name == &"Title" or may_return, str(_ticket.result))
	assert_eq(await interrupt_everywhere(quit, stays), ["ok", "scene_changed"])


func test_it_is_cancelled():
	var cancel := func(): heard.assign([WSRF.cancel_operation(_ticket.id)])
	var is_untouched := func():
		assert_eq(_ticket.result.code, "cancelled" if heard[0] else "ok")
		if heard[0]:
			assert_eq([scene().name, named("Wolf")], [&"Forest", null])
			assert_stands(named("Player"), 0)
	assert_eq(await interrupt_everywhere(cancel, is_untouched), ["cancelled", "ok"])


func test_a_hook_never_returns():
	var stall := func(): _stalls = true
	# Only the hook must run out of time, however slow the disk is.
	var hurry := func():
		var is_hooked := _stalls and not released.get_connections().is_empty()
		ProjectSettings.set_setting("wsrf/operations/timeout_seconds", 0.001 if is_hooked else 30.0)
	get_tree().process_frame.connect(hurry)
	assert_eq(await interrupt_everywhere(stall), ["ok", "timed_out"])


func test_wsrf_is_called_again():
	var call_all := func():
		for kind in KINDS:
			_ask(kind)
		WSRF.get_sites()
		WSRF.build_save_data()
		WSRF.set_checkpoint(_cave)
	assert_eq(await interrupt_everywhere(call_all), ["already_in_state", "ok"])

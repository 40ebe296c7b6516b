extends "game.gd"
## A panic fails its operation and nothing else. rust/engine/src/faults.rs injects the panics.

# needs: debug-library

const FILE := "user://wsrf/quick.json"
const PANIC := "a test has injected a fault"
const PHASES := [
	"validate",
	"discover",
	"activate",
	"death",
	"read",
	"transition",
	"change_world",
	"restore",
	"prepare",
	"reset",
	"effects",
	"place",
	"capture",
	"save",
	"menu",
	"action",
]

## The points at which a fault has been injected.
var hit := []


func after_each():
	Engine.remove_meta("wsrf_fault")


## Injects one fault, at the first point for which `is_wanted` holds.
func inject(is_wanted: Callable):
	var test := func(point):
		if not is_wanted.call(point):
			return false
		Engine.remove_meta("wsrf_fault")
		hit.append(point)
		return true
	Engine.set_meta("wsrf_fault", test)


func inject_at(wanted: String):
	inject(func(point): return point == wanted)


func test_a_fault_at_each_point_of_each_operation():
	timeout_seconds = 240
	expect_error(PANIC, -1)
	expect_error("ended with internal_error", -1)
	var cave := await explore()
	var camp := await light("Camp")
	named("Boss").free()
	await ends(WSRF.quick_save())
	var saved := FileAccess.get_file_as_string(FILE)
	for request in [
		func(): return WSRF.reset_region("*"),
		func(): return WSRF.discover_site(named("Tower")),
		func(): return WSRF.activate_site(named("Tower")),
		WSRF.interact.bind(camp),
		WSRF.run_action.bind(camp, "leave"),
		WSRF.rest.bind(camp),
		WSRF.respawn,
		WSRF.fast_travel.bind(cave),
		WSRF.quick_save,
		WSRF.quick_load,
		WSRF.new_game,
		WSRF.report_death,
		WSRF.go_to.bind(MINES),
		WSRF.forget_world.bind(WSRF.get_current_world_id()),
		WSRF.start_game.bind("quick", MINES),
		WSRF.continue_game.bind("quick"),
		WSRF.new_game_plus.bind(MINES),
		WSRF.end_game.bind(title()),
	]:
		var passed := [0]
		while await fails_at(passed[0], request, saved):
			passed[0] += 1
	for point in PHASES + ["settle", "write_actor", "record_actor", "worker", "end"]:
		assert_has(hit, point)


## Injects a fault where the operation first comes to its point of that number. Returns false if
## it has fewer.
func fails_at(number: int, request: Callable, saved: String) -> bool:
	named("Wolf").free()
	var passed := {}
	var faults := hit.size()
	inject(
		func(point):
			passed[point] = true
			return passed.size() > number
	)
	var result: WSRFResult = await request.call().wait()
	Engine.remove_meta("wsrf_fault")
	var was_hit := hit.size() > faults
	var note := "%s at %s" % [result, hit.back() if was_hit else "no point"]
	assert_eq(result.code, "internal_error" if was_hit and hit.back() != "end" else "ok", note)
	assert_false(WSRF.is_busy(), note)
	# A new save is in place if the fault came after its write. `end_game` writes first of all.
	if not result.ok and hit.back() != "save" and result.kind != "end_game":
		assert_eq(FileAccess.get_file_as_string(FILE), saved, note)
	WSRF.close_menu()
	await ends(WSRF.quick_load())
	assert_eq(named("Boss") == null, true, note)
	write_file(FILE, saved)
	await ends(WSRF.quick_load())
	assert_stands(named("Player"), 11, 0.5, note)
	return was_hit


func test_save_data_that_a_panic_cut_short_is_empty():
	expect_error(PANIC)
	expect_error("WSRF met an error of its own")
	await open_forest()
	inject_at("record_actor")
	assert_eq(WSRF.build_save_data(), {})


func test_one_actor_that_panics_does_not_keep_the_others_from_their_reset():
	expect_error(PANIC)
	expect_error("reset ended with internal_error")
	var make_rat := func(id): return thing(id, StateComponent.PRESET_ENEMY, "Cellar")
	await open_forest({}, ["Rat", "Mouse"].map(make_rat))
	var enemies := [named("Rat"), named("Mouse")]
	for enemy in enemies:
		enemy.health = 1
	inject_at("write_actor")
	await ends(WSRF.reset_region("Cellar"), "internal_error")
	assert_eq(enemies.filter(func(enemy): return enemy.health == 10).size(), 1)


func test_the_save_after_a_broken_load_keeps_the_last_one_aside():
	expect_error(PANIC)
	expect_error("load ended with internal_error")
	await open_forest()
	await light("Camp")
	named("Player").coins = 7
	await ends(WSRF.quick_save())
	named("Player").coins = 0
	inject_at("restore")
	await ends(WSRF.quick_load(), "internal_error")
	for _save in 3:
		await ends(WSRF.quick_save())
	var kept := WSRF.list_saves().filter(func(save): return save.kept)
	assert_eq(kept.size(), 1)
	await ends(WSRF.quick_load(kept[0].slot))
	assert_eq(named("Player").coins, 7)


func test_a_trip_that_panics_calls_the_failure_hook_and_gives_the_collision_back():
	expect_error(PANIC)
	expect_error("travel ended with internal_error")
	var cave := await explore()
	var codes := []
	use_bridge({_handle_travel_failure = func(result): codes.append(result.code)})
	inject_at("place")
	await ends(WSRF.fast_travel(cave), "internal_error")
	await physics_frames(30)
	assert_eq(codes, ["internal_error"])
	assert_stands(named("Player"), 0)


func test_a_panic_while_a_level_settles_holds_up_no_later_operation():
	expect_error(PANIC)
	inject_at("settle")
	await open_forest()
	assert_eq(hit, ["settle"])
	await ends(WSRF.rest(named("Camp")))


func test_an_await_follows_a_new_actor_where_the_engine_lacks_is_valid():
	await open_forest()
	var resumed := []
	var wait := func():
		await named("Wolf").finished
		resumed.append(true)
	wait.call()
	named("Wolf").free()
	inject_at("is_valid")
	await ends(WSRF.reset_region("*"))
	named("Wolf").finished.emit()
	assert_eq([hit, resumed], [["is_valid"], [true]])

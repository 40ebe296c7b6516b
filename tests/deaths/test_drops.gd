extends "game.gd"
## The bloodstain.

const OWN_DROP := "res://made/own_drop.tscn"


func write_drop(values := {}, parts := []) -> String:
	var area := make("Area", "Area", 0, 0.5, [box(), with(WSRFDrop.new(), values)])
	return write_scene(OWN_DROP, make("Node", "Own", 0, 0, [area] + parts))


func test_the_amounts_go_into_a_drop_and_come_back_once():
	var listed := ["coins", "/root/Bank:gold"]
	await open_with({dropped_properties = listed, death_seconds = 0.2})
	await light("Camp")
	Bank.gold = 2.5
	await die_at(30, 70)
	await physics_frames(10)
	assert_eq([hero().coins, Bank.gold], [0, 0.0])
	assert_eq(drops(), [[30, {"/root/Bank:gold": 2.5, "coins": 70}]])
	heard.clear()
	named("WSRFDrop").collected.connect(heard.append)
	hero().coins = 5
	for x in [30, 25, 30]:
		await stand(x)
	assert_eq([hero().coins, Bank.gold, drops(), heard], [75, 2.5, [], [hero()]])
	await frames(60)
	assert_eq(named("Burst"), null)


func test_the_next_death_replaces_it_in_any_level():
	mines({}, [mortal(DROPS)])
	await open_with(DROPS)
	await die_at(30, 70)
	await open_scene(MINES)
	assert_eq(drops(), [])
	await die_at(20, 3)
	assert_eq(drops(), [[20, {"coins": 3}]])
	await open_scene(FOREST)
	await frames(2)
	assert_eq(drops(), [])
	await die_at(5, 0)
	assert_eq(drops(), [])
	await open_scene(MINES)
	await frames(2)
	assert_eq(drops(), [])


func test_it_outlasts_rests_travel_and_a_restart():
	await open_scene(mines({}, [mortal(DROPS)]))
	var cave := await light("Cave")
	await open_with(DROPS)
	var camp := await light("Camp")
	await die_at(30, 70)
	await ends(WSRF.rest(camp))
	await ends(WSRF.reset_region("*", WSRF.REASON_MANUAL, true))
	await ends(WSRF.fast_travel(cave))
	await ends(WSRF.fast_travel(camp))
	assert_eq(drops(), [[30, {"coins": 70}]])
	assert_eq(await in_new_process("collect_after_a_restart"), [70, []])
	await ends(WSRF.quick_load())
	assert_eq([hero().coins, drops()], [70, []])


func collect_after_a_restart() -> Array:
	await ends(WSRF.quick_load())
	await stand(30)
	await ends(WSRF.quick_save())
	return [hero().coins, drops()]


func test_quitting_during_the_death_does_not_undo_it():
	forest({}, [mortal(DROPS.merged({death_seconds = 60.0}))])
	await in_new_process("die_and_quit", [], {"wsrf/save/save_on_quit": true})
	await ends(WSRF.quick_load())
	assert_eq([hero().coins, WSRF.deaths, drops()], [0, 1, [[30, {"coins": 70}]]])


func die_and_quit():
	await open_scene(FOREST)
	await stand(30)
	hero().coins = 70
	WSRF.report_death()


func test_a_load_and_a_new_game_take_it_away_and_bring_it_back():
	await open_with(DROPS)
	await die_at(30, 70)
	await ends(WSRF.quick_save())
	await stand(30)
	await ends(WSRF.quick_load())
	await physics_frames(10)
	assert_eq([hero().coins, drops()], [0, [[30, {"coins": 70}]]])
	await ends(WSRF.new_game())
	assert_eq(drops(), [])


func test_it_is_forgotten_with_its_world():
	await open_with(DROPS)
	await die_at(30, 70)
	await ends(WSRF.forget_world(WSRF.get_current_world_id()))
	assert_eq(drops(), [])


func test_a_world_that_is_forgotten_during_the_death_takes_the_amounts_too():
	await open_with(DROPS.merged({death_seconds = 0.2}))
	await stand(30)
	hero().coins = 70
	var death := WSRF.report_death()
	await ends(WSRF.forget_world(WSRF.get_current_world_id()))
	await ends(death)
	assert_eq([hero().coins, drops()], [0, []])


func test_a_death_on_arrival_leaves_it_at_the_door():
	var spawn_point := with(WSRFSpawnPoint.new(), {spawn_id = "gate"})
	var gate := make("Node", "Gate", 30, 0.5, [spawn_point])
	await open_with(DROPS)
	await ends(WSRF.go_to(level(MINES, [ground(), mortal(DROPS), gate]), "gate"))
	hero().coins = 70
	await ends(WSRF.report_death())
	assert_eq([hero().coins, drops()], [0, [[30, {"coins": 70}]]])


func test_a_save_in_the_frame_of_the_last_hit_holds_the_death():
	await open_with(DROPS.merged({dies_when = "health <= 0", death_seconds = 60.0}))
	await stand(30)
	await frames(1)
	with(hero(), {health = 0, coins = 70})
	await ends(WSRF.quick_save())
	await ends(WSRF.quick_load())
	assert_eq([WSRF.deaths, hero().coins, drops()], [1, 0, [[30, {"coins": 70}]]])


func test_a_roll_back_does_not_double_the_amounts():
	await open_with(DROPS, [], {roll_back_on_respawn = true})
	hero().coins = 50
	await light("Camp")
	await die_at(30, 70)
	assert_eq([hero().coins, drops()], [0, [[30, {"coins": 70}]]])
	await stand(40)
	hero().coins = 8
	hero().queue_free()
	await ends(WSRF.report_death())
	assert_eq([hero().coins, drops()], [0, [[40, {"coins": 8}]]])


func test_another_players_roll_back_neither_doubles_a_drop_nor_loses_it():
	await open_with(DROPS, [mortal(DROPS, -5, "Second")], {roll_back_on_respawn = true})
	hero().coins = 70
	await ends(WSRF.rest(named("Camp"), 1))
	await die_at(30, 70)
	await ends(WSRF.report_death(1))
	assert_eq([hero().coins, drops()], [0, [[30, {"coins": 70}]]])
	await ends(WSRF.rest(named("Camp"), 1))
	await stand(30)
	await ends(WSRF.respawn(1))
	assert_eq([hero().coins, drops()], [70, []])


func test_a_level_that_is_played_in_a_viewport_of_its_own():
	var view := with(SubViewport.new(), {name = "View", own_world_3d = true})
	for part in [ground(), mortal(DROPS)]:
		view.add_child(part)
	await open_scene(level(FOREST, [view]))
	await frames(2)
	await die_at(30, 70)
	await stand(30)
	assert_eq([hero().coins, drops()], [70, []])


func test_each_player_has_its_own():
	await open_with(DROPS, [mortal(DROPS, -5, "Second")])
	await die_at(30, 70, 0)
	await die_at(40, 9, 1)
	await stand(30, 0.5, 1)
	assert_eq(drops(), [[30, {"coins": 70}], [40, {"coins": 9}]])
	await stand(40, 0.5, 1)
	assert_eq([hero(0).coins, hero(1).coins, drops().size()], [0, 9, 1])


func test_a_dead_player_does_not_collect_its_earlier_drop():
	await open_with(DROPS.merged({death_seconds = 0.5}))
	await die_at(30, 70)
	await stand(40)
	var ticket := WSRF.report_death()
	await stand(30)
	await ends(ticket)
	await physics_frames(10)
	assert_eq([hero().coins, drops()], [0, []])


func test_the_hud_is_told():
	var values := {after_restore = ["set_meta('shown', coins)"]}
	await open_with(DROPS.merged(values))
	await die_at(30, 70)
	assert_eq(hero().get_meta("shown"), 0)
	await stand(30)
	assert_eq(hero().get_meta("shown"), 70)


func test_the_games_own_scene_with_a_prompt():
	await open_with(DROPS.merged({drop_scene = write_drop({needs_interaction = true})}))
	await die_at(30, 70)
	await stand(30)
	var verb: Label = get_tree().root.find_child("Verb", true, false)
	assert_eq([hero().coins, named("Own") != null, verb.text], [0, true, "Recover"])
	for pressed in [true, false]:
		Input.parse_input_event(with(InputEventKey.new(), {keycode = KEY_E, pressed = pressed}))
		await frames(3)
	assert_eq([hero().coins, drops(), is_instance_valid(verb)], [70, [], false])


func test_mistakes_are_reported_and_nothing_is_lost():
	var actor := write_drop({}, [state(StateComponent.PRESET_UNIQUE_PICKUP, "stain")])
	for path in ["res://made/gone.tscn", actor]:
		await WSRF.new_game().wait()
		await open_with({dropped_properties = ["coins", "name"], drop_scene = path})
		await die_at(30, 70)
		await stand(30)
		assert_eq(hero().coins, 70)
	expect_error("has no such scene")
	expect_error("can't be the scene of a drop")
	expect_error('lists "name", which is no finite number', 2)


func test_the_list_is_part_of_a_policy():
	await open_with()
	var policy: WSRFResetPolicy = hero().get_node("State").get_reset_policy()
	policy.dropped_properties = ["coins"]
	hero().get_node("State").set_reset_policy(policy)
	await die_at(30, 70)
	assert_eq(drops(), [[30, {"coins": 70}]])

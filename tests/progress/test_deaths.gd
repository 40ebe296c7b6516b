extends "res://world/base.gd"
## An actor with `dies_when` counts as destroyed while its node is still there.

const CORPSE := """
	signal died
	enum State { IDLE, DEAD }
	static var tests := 0
	var hp := 3
	var state := State.IDLE
	func kill():
		hp = 0
		state = State.DEAD
		died.emit()
	func is_dead():
		tests += 1
		return hp <= 0
"""
const FORMS := ["died", "hp <= 0", "state == State.DEAD"]


func test_a_corpse_stays_away_until_a_reset():
	for type in ["Node2D", "Node3D"]:
		for form in FORMS:
			await play([_foe("Dead", ENEMY, form, type), _foe("Hurt", ENEMY, form, type)])
			here("Hurt").hp = 1
			here("Dead").kill()
			await leave_and_return()
			assert_eq([names(here()), here("Hurt").hp], [["Hurt"], 3], form)
			await rest()
			assert_eq([names(here()), here("Dead").hp], [["Dead", "Hurt"], 3], form)


func test_a_reset_raises_a_corpse_in_place_and_it_can_die_again():
	for form in FORMS:
		await play([_foe("Foe", ENEMY, form)])
		var foe = here("Foe")
		var id = id_of("Foe")
		foe.kill()
		assert_eq([WSRF.find_actor(id), WSRF.get_actors().size()], [null, 0], form)
		assert_eq(counts(await rest()), [1, 0, 0, 0])
		assert_eq([WSRF.find_actor(id), foe.hp], [foe, 3])
		await leave_and_return()
		here("Foe").kill()
		await leave_and_return()
		assert_eq(names(here()), [], form)


func test_a_boss_is_won_from_the_moment_that_it_dies():
	for form in FORMS:
		await play([_foe("Boss", BOSS, form)])
		here("Boss").kill()
		assert_eq(counts(await rest()), [0, 0, 0, 1], form)
		assert_eq([here("Boss").hp, here("Boss/State").is_consumed()], [0, true])
		await leave_and_return()
		await rest()
		assert_eq(names(here()), [], form)
		await rest("*", true)
		assert_eq([here("Boss").hp, here("Boss/State").is_consumed()], [3, false])


func test_a_save_has_the_death_and_a_load_undoes_a_later_one():
	ProjectSettings.set_setting("wsrf/save/settle_seconds", 0.0)
	await play([_foe("Early", ENEMY, "hp <= 0"), _foe("Late", BOSS, "died")])
	var path := here().scene_file_path
	here("Early").kill()
	assert_eq(await after_restart(path, ["has_node('Early')", "has_node('Late')"]), [false, true])
	here("Late").kill()
	await load_save()
	await leave_and_return()
	assert_eq([names(here()), here("Late").hp], [["Late"], 3])


func test_a_death_outlasts_the_expression_that_told_of_it():
	await play([_foe("Foe", ENEMY, "hp <= 0")])
	here("Foe").hp = 0
	await frames(2)
	here("Foe").hp = 3
	await leave_and_return()
	assert_eq(names(here()), [])


func test_an_expression_that_holds_at_the_start_kills_only_once_it_was_false():
	await play([_foe("Boss", BOSS, "not visible")], {script = "func _ready():\n\t$Boss.hide()"})
	for visit in 2:
		await frames(3)
		await leave_and_return()
		here("Boss").show()
		await frames(2)
		await rest()
	here("Boss").show()
	await frames(2)
	assert_false(here("Boss/State").is_consumed())
	here("Boss").hide()
	assert_true(here("Boss/State").is_consumed())


func test_an_actor_from_a_pool_lives_again_and_a_moved_corpse_does_not():
	for form in FORMS:
		var titles := ["Pooled", "Reused", "Elsewhere", "Moved"]
		await play([make("Node2D", "Heap")] + titles.map(_foe.bind(ENEMY, form)))
		var foes := titles.map(here)
		var ids := titles.map(id_of)
		for foe in foes:
			foe.kill()
		foes[3].reparent(here("Heap"))
		for foe in foes.slice(0, 3):
			here().remove_child(foe)
			foe.hp = 3
			foe.state = 0
		here().add_child(foes[1])
		await frames(2)
		here("Heap").add_child(foes[2])
		assert_eq(ids.map(WSRF.find_actor), [null, foes[1], foes[2], null], form)
		await leave_and_return()
		foes[0].free()
		assert_eq(ids.map(func(id): return WSRF.find_actor(id) != null), [false, true, true, false])


func test_a_corpse_is_still_dead_when_its_level_is_put_back():
	var root = await play([_foe("Foe", ENEMY, "died")])
	var id = id_of("Foe")
	here("Foe").kill()
	get_tree().root.remove_child(root)
	await frames(2)
	get_tree().root.add_child(root)
	get_tree().current_scene = root
	await frames(2)
	assert_eq(WSRF.find_actor(id), null)


func test_an_idle_frame_tests_a_fixed_number_and_a_player_each_step():
	var prefab := scene(_foe("Foe", ENEMY, "is_dead()"))
	var costs := []
	for size in [50, 200]:
		var children := range(size).map(func(at): return instance(prefab, "Foe%d" % at))
		await play(children + [_foe("Hero", StateComponent.PRESET_PLAYER, "is_dead()")])
		var before = [here("Foe0").tests, here("Hero").tests]
		await frames(10)
		costs.append(here("Foe0").tests - before[0])
		assert_true(here("Hero").tests - before[1] >= 10)
		for foe in here().get_children().slice(0, size):
			foe.hp = 0
		await frames(8)
		for foe in here().get_children():
			foe.hp = 3
		assert_eq(WSRF.get_actors(), [here("Hero")], "each had its turn")
	assert_true(costs[0] > 0 and costs[1] <= costs[0] * 1.1, str(costs))


func test_a_player_that_the_game_revives_is_alive():
	await play([_foe("Hero", StateComponent.PRESET_PLAYER, "hp <= 0")])
	var id = id_of("Hero")
	here("Hero").hp = 0
	assert_eq([WSRF.find_actor(id), WSRF.get_player()], [null, here("Hero")])
	here("Hero").hp = 1
	assert_eq(WSRF.find_actor(id), here("Hero"))
	here("Hero").hp = 0
	await leave_and_return()
	assert_eq([WSRF.find_actor(id), here("Hero").hp], [here("Hero"), 3])


func test_a_signal_of_a_node_that_ready_makes_and_a_policy_set_in_play():
	var source := """
		func _ready():
			var health := Timer.new()
			health.name = "Health"
			add_child(health)
	"""
	var made := actor("Made", ENEMY, {script = source}, [], {dies_when = "Health:timeout"})
	await play([made, _foe("Late", ENEMY, "")])
	var policy: WSRFResetPolicy = here("Made/State").get_reset_policy()
	assert_eq(policy.dies_when, "Health:timeout")
	policy.dies_when = "hp <= 0"
	here("Late/State").set_reset_policy(policy)
	here("Made/Health").timeout.emit()
	here("Late").hp = 0
	await leave_and_return()
	assert_eq(names(here()), [])


func test_a_broken_expression_is_reported_once():
	expect_error('dies_when of /root/Level/Foe is "helth <= 0"', 1)
	await play([_foe("Foe", ENEMY, "helth <= 0")])
	await frames(5)
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	await leave()


func _foe(title: String, preset: int, form: String, type := "Node2D") -> Node:
	return make(type, title, {script = CORPSE}, [state(preset, {dies_when = form})])

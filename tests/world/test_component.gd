extends "base.gd"


func test_presets_write_their_values():
	var all := PackedStringArray(
		[WSRF.REASON_MANUAL, WSRF.REASON_REGION, WSRF.REASON_REST, WSRF.REASON_PLAYER_DEATH]
	)
	var none := PackedStringArray()
	var table := {
		ENEMY: [all, StateComponent.PERSISTENCE_RESETTABLE, StateComponent.MEMORY_DESTROYED],
		BOSS: [all, StateComponent.PERSISTENCE_ONE_SHOT, StateComponent.MEMORY_DESTROYED],
		PROP: [all, StateComponent.PERSISTENCE_RESETTABLE, StateComponent.MEMORY_EVERYTHING],
		SHORTCUT: [none, StateComponent.PERSISTENCE_PERSISTENT, StateComponent.MEMORY_EVERYTHING],
		PICKUP: [none, StateComponent.PERSISTENCE_ONE_SHOT, StateComponent.MEMORY_EVERYTHING],
		TRAP: [all, StateComponent.PERSISTENCE_RESETTABLE, StateComponent.MEMORY_NOTHING],
	}
	var component := StateComponent.new()
	assert_eq(component.reset_reasons, all.slice(0, 2))
	component.apply_behavior_preset(StateComponent.PRESET_PLAYER)
	assert_eq(
		[component.is_player, component.recreate], [true, StateComponent.RECREATE_ONLY_IF_FREED]
	)
	for preset in table:
		component.behavior_preset = preset
		assert_eq([component.reset_reasons, component.persistence, component.memory], table[preset])
	assert_false(component.is_player)
	component.free()


func test_an_edit_back_to_the_class_default_survives_saving():
	await play(
		[
			actor(
				"Boss",
				BOSS,
				{},
				[],
				{
					memory = StateComponent.MEMORY_EVERYTHING,
					reset_reasons = [WSRF.REASON_MANUAL, WSRF.REASON_REGION]
				}
			)
		]
	)
	var component := here("Boss/State")
	assert_eq(
		[component.behavior_preset, component.memory, component.reset_reasons.size()],
		[BOSS, StateComponent.MEMORY_EVERYTHING, 2]
	)


func test_a_runtime_actor_is_swept_even_from_the_levels_file():
	await play([actor("Arrow", StateComponent.PRESET_RUNTIME_ACTOR)])
	assert_eq(counts(await rest()), [0, 0, 1, 0])
	assert_eq(names(here()), [])


func test_a_policy_is_a_copy_until_it_is_set():
	await play([actor("Enemy", ENEMY)])
	var policy: WSRFResetPolicy = here("Enemy/State").get_reset_policy()
	policy.persistence = StateComponent.PERSISTENCE_PERSISTENT
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	here("Enemy/State").set_reset_policy(policy)
	assert_eq(counts(await rest()), [0, 0, 0, 1])


func test_regions_cover_the_tags_below_them():
	var within := func(title, region): return actor(title, ENEMY, {}, [], {regions = [region]})
	var enclosing := make(
		"WSRFRegion", "Crypt", {regions = ["Castle.Crypt"]}, [actor("Ghoul", ENEMY)]
	)
	await play(
		[
			within.call("Guard", " castle "),
			within.call("Porter", "CastleGate"),
			actor("Wolf", ENEMY),
			enclosing,
			make("WSRFRegion", "Region", {regions = ["Forest"]})
		]
	)
	var members := func(region):
		var titles := WSRF.get_actors(region).map(func(one): return str(one.name))
		titles.sort()
		return titles
	assert_eq(
		["Castle", "Castle.Crypt", "Forest"].map(members), [["Ghoul", "Guard"], ["Ghoul"], ["Wolf"]]
	)
	here("Region").regions = ["Swamp"]
	assert_eq(members.call("Swamp"), ["Wolf"])
	expect_warning('Did you mean "Swamp"?')
	assert_eq(
		(await WSRF.reset_region("Swmap").wait()).status, WSRFResult.STATUS_SUCCEEDED_WITH_WARNINGS
	)


func test_an_actor_comes_before_those_under_it():
	var at := func(title, priority, children = []):
		return actor(title, ENEMY, {}, children, {reset_priority = priority})
	await play(
		[at.call("Late", 9), at.call("Parent", 5, [at.call("Child", -9)]), at.call("Early", -1)]
	)
	var order := []
	for one in WSRF.get_actors():
		one.get_node("State").actor_reset_completed.connect(
			func(_request): order.append(str(one.name))
		)
	await rest()
	assert_eq(order, ["Early", "Parent", "Child", "Late"])


func test_another_thread_gets_an_error_but_may_consume():
	# needs: threads
	await play([actor("Coin", PICKUP)])
	var component := here("Coin/State")
	var thread := Thread.new()
	thread.start(
		func():
			component.mark_consumed()
			component.recapture_initial_state()
			return [component.is_registered(), component.is_consumed(), component.get_scoped_id()]
	)
	assert_eq(thread.wait_to_finish(), [false, false, ""])
	expect_error("call_deferred", 4)
	await frames(1)
	assert_true(component.is_consumed())


func test_another_thread_may_set_up_an_actor_that_is_outside_the_tree():
	# needs: threads
	await play([actor("Enemy", ENEMY)])
	var enemy := here("Enemy")
	var component := here("Enemy/State")
	here().remove_child(enemy)
	var thread := Thread.new()
	thread.start(func(): component.regions = ["Crypt"])
	thread.wait_to_finish()
	here().add_child(enemy)
	assert_eq(WSRF.get_actors("Crypt"), [enemy] as Array[Node])

extends "base.gd"


func test_collections_objects_and_cycles():
	var source := """
		class Item:
			var count := 1
			var next
		var typed: Array[int] = [1, 2]
		var packed := PackedInt32Array([1])
		var table := {Vector2i(1, 1): [Item.new()], "b": 2.0}
		var item := Item.new()
		var alias := item
		var itself := []
		var anything = 1
		func _ready():
			item.next = table[Vector2i(1, 1)][0]
			itself.append(itself)
		func _exit_tree():
			itself.clear()
	"""
	await play([actor("Chest", PROP, {script = source})])
	var chest := here("Chest")
	var change := func(one):
		one.typed.append(3)
		one.packed.append(2)
		one.item.next.count = 9
		one.table.erase("b")
		one.alias = null
		one.anything = 1.0
	var describe := func(one):
		return [
			one.typed,
			one.packed.size(),
			one.item.next.count,
			one.table.size(),
			one.alias == one.item,
			one.anything,
			one.item.next == one.table[Vector2i(1, 1)][0]
		]
	change.call(chest)
	await rest()
	assert_eq(describe.call(chest), [[1, 2], 1, 1, 2, true, 1, true])
	change.call(chest)
	await leave_and_return()
	assert_eq(describe.call(here("Chest")), [[1, 2, 3], 2, 9, 1, false, 1.0, true])


func test_what_an_autoload_holds_is_not_the_actors():
	var global := make("Node", "Global", {script = "var bag := []"})
	ProjectSettings.set_setting("autoload/Global", "")
	get_tree().root.add_child(global)
	await play([actor("Chest", PROP, {script = "@onready var bag = get_node('/root/Global').bag"})])
	global.bag.append("gem")
	await rest()
	assert_eq(global.bag, ["gem"])
	assert_true(is_same(here("Chest").bag, global.bag))


func test_setters_fire_only_for_real_changes():
	var source := """
		static var writes := 0
		var health := 3:
			set(value):
				health = value
				writes += 1
				modulate = Color.RED
		var other := 0
	"""
	await play([actor("Enemy", ENEMY, {script = source})])
	var enemy := here("Enemy")
	enemy.other = 1
	await rest()
	assert_eq(enemy.writes, 0)
	enemy.health = 1
	await rest()
	assert_eq([enemy.writes, enemy.modulate], [2, Color.WHITE])


func test_groups_metadata_flags_and_shape():
	var enemy := actor(
		"Enemy",
		ENEMY,
		{script = "func _process(_delta):\n\tpass"},
		[make("Node2D", "A"), make("Node2D", "B"), make("Node2D", "C")]
	)
	enemy.add_to_group("alive", true)
	enemy.set_meta("rank", 1)
	await play([enemy])
	enemy = here("Enemy")
	enemy.remove_from_group("alive")
	enemy.add_to_group("dead")
	enemy.remove_meta("rank")
	enemy.set_meta("shame", true)
	enemy.set_process(false)
	enemy.get_node("A").reparent(enemy.get_node("B"))
	enemy.get_node("C").name = "Renamed"
	enemy.add_child(Node.new())
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	assert_eq(
		[
			enemy.is_in_group("alive"),
			enemy.is_in_group("dead"),
			enemy.get_meta_list(),
			enemy.is_processing()
		],
		[true, false, [&"rank"], true]
	)
	assert_eq(names(enemy).filter(func(title): return title != "State"), ["A", "B", "C"])


func test_ignored_tracked_and_persistent_paths():
	var setup := {
		ignored_properties = ["max_health", "Lamp:"],
		persistent_properties = ["health", "Flag:position"],
		tracked_properties = ["../Gate:visible", "Lamp:z_index"]
	}
	await play(
		[
			actor("Enemy", ENEMY, {}, [make("Node2D", "Lamp"), make("Node2D", "Flag")], setup),
			make("Node2D", "Gate")
		]
	)
	var change := func():
		here("Enemy").max_health = 9
		here("Enemy").health = 1
		here("Enemy/Flag").position.x = 2
		here("Enemy/Lamp").z_index = 2
		here("Enemy/Lamp").hide()
		here("Gate").hide()
	var describe := func():
		return [
			here("Enemy").max_health,
			here("Enemy").health,
			here("Enemy/Flag").position.x,
			here("Enemy/Lamp").z_index,
			here("Enemy/Lamp").visible,
			here("Gate").visible
		]
	change.call()
	await rest()
	assert_eq(describe.call(), [9, 1, 2.0, 0, false, true])
	await kill("Enemy")
	await rest()
	assert_eq(describe.call(), [3, 1, 2.0, 0, true, true])
	await leave_and_return()
	assert_eq(describe.call(), [3, 1, 2.0, 0, true, true])
	await rest("*", true)
	assert_eq(describe.call(), [3, 3, 0.0, 0, true, true])


func test_a_list_changed_in_play_takes_effect_at_once():
	await play([actor("Enemy", ENEMY)])
	here("Enemy").health = 1
	here("Enemy").max_health = 1
	here("Enemy/State").ignored_properties = ["health"]
	await rest()
	assert_eq([here("Enemy").health, here("Enemy").max_health], [1, 3])


func test_bad_paths_and_expressions_are_named():
	expect_error('lists "Nobody:ammo"')
	expect_error('consumed_when of /root/Level/Boss is "helth <= 0"', -1)
	await play(
		[
			actor(
				"Boss",
				BOSS,
				{},
				[],
				{tracked_properties = ["Nobody:ammo"], consumed_when = "helth <= 0"}
			)
		]
	)
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	await leave()


func test_hooks_and_restore_modes():
	var source := """
		static var outside := {}
		var health := 3
		func _wsrf_capture():
			return outside.get(name, [0])
		func _wsrf_restore(state):
			outside[name] = state
	"""
	var expected := {
		StateComponent.RESTORE_AUTOMATIC_THEN_SCRIPT: [3, [0]],
		StateComponent.RESTORE_AUTOMATIC: [3, [5]],
		StateComponent.RESTORE_SCRIPT: [1, [0]],
	}
	for mode in expected:
		await play([actor("Pump", PROP, {script = source}, [], {restore_mode = mode})])
		var pump := here("Pump")
		pump.health = 1
		pump.outside[&"Pump"] = [5]
		await rest()
		assert_eq([pump.health, pump.outside[&"Pump"]], expected[mode])
	here("Pump").outside[&"Pump"][0] = 7
	await save()
	await rest()
	assert_eq(here("Pump").outside[&"Pump"], [0])
	await load_save()
	assert_eq(here("Pump").outside[&"Pump"], [7])


func test_capture_timings():
	var source := """
		var stage := 0
		var hits := 0
		func _ready():
			stage = 1
			(func(): set_deferred("stage", 2)).call_deferred()
	"""
	var stages := {
		StateComponent.CAPTURE_IMMEDIATE: 1,
		StateComponent.CAPTURE_DEFERRED: 2,
		StateComponent.CAPTURE_MANUAL: 3
	}
	for timing in stages:
		await play([actor("Actor", PROP, {script = source}, [], {capture_timing = timing})])
		for visit in 2:
			assert_eq(here("Actor").hits, visit * 5)
			here("Actor").stage = 3
			if timing == StateComponent.CAPTURE_MANUAL:
				here("Actor/State").recapture_initial_state()
			assert_eq(here("Actor").hits, visit * 5)
			await rest()
			assert_eq([here("Actor").stage, here("Actor").hits], [stages[timing], 0])
			here("Actor").hits = 5
			await leave_and_return()


func test_one_that_frees_itself_first_is_left_to_the_game():
	await play([actor("Actor", ENEMY, {script = "func _ready():\n\tqueue_free()"})])
	assert_eq(counts(await rest()), [0, 0, 0, 0])
	assert_eq(names(here()), [])


func test_after_restore_and_signals_come_in_order():
	var source := "signal changed(value)\nvar health := 3"
	await play(
		[
			actor(
				"Enemy",
				ENEMY,
				{script = source},
				[],
				{after_restore = ["emit_signal('changed', health)"]}
			)
		]
	)
	var heard := []
	var component := here("Enemy/State")
	component.actor_reset_started.connect(
		func(request): heard.append([request.region, request.forced, here("Enemy").health])
	)
	component.state_restored.connect(heard.append.bind("restored"))
	component.actor_reset_completed.connect(func(request): heard.append(request.reason))
	here("Enemy").changed.connect(heard.append)
	here("Enemy").health = 1
	await rest()
	assert_eq(heard, [["*", false, 1], 3, "restored", WSRF.REASON_REST])


func test_handlers_may_free_anything():
	await play(
		[actor("A", ENEMY, {}, [], {reset_priority = -1}), actor("B", ENEMY), actor("C", ENEMY)]
	)
	await kill("C")
	here("A/State").actor_reset_completed.connect(func(_request): here("B").free())
	await rest()
	assert_eq(names(here()), ["A", "C"])

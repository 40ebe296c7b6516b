extends "base.gd"

const WATCHER := """
	static var seen := []
	func _physics_process(_delta):
		seen.append("physics")
	func _process(_delta):
		seen.append("process")
"""


func test_a_lever_points_at_the_new_enemy():
	for in_the_editor in [true, false]:
		var lever := actor("Lever", SHORTCUT, {script = "@export var target: Node\nvar all := []"})
		var enemy := actor("Enemy", ENEMY)
		lever.target = enemy if in_the_editor else null
		await play([lever, enemy])
		here("Lever").target = here("Enemy")
		here("Lever").all = [here("Enemy")]
		await kill("Enemy")
		await leave_and_return()
		await leave_and_return()
		await rest()
		assert_ne(here("Enemy"), null)
		assert_eq([here("Lever").target, here("Lever").all], [here("Enemy"), [here("Enemy")]])


func test_a_reference_into_a_room_waits_for_it():
	var room := scene(make("Node2D", "Room", {}, [actor("Enemy", ENEMY)]))
	await play([actor("Lever", SHORTCUT, {script = "var target: Node"})])
	add(load(room).instantiate())
	await frames(2)
	here("Lever").target = here("Room/Enemy")
	await leave_and_return()
	await leave_and_return()
	add(load(room).instantiate())
	await frames(2)
	assert_eq(here("Lever").target, here("Room/Enemy"))


func test_leaving_kills_nobody():
	await play(
		[
			actor("Enemy", ENEMY),
			make("Node2D", "Wave", {}, [actor("Boss", BOSS)]),
			actor("Other", BOSS)
		]
	)
	await kill("Wave")
	WSRF.unload(here("Other"))
	await frames(2)
	assert_eq(names(here()), ["Enemy"])
	get_tree().reload_current_scene()
	await frames(3)
	await leave_and_return()
	assert_eq([names(here()), names(here("Wave"))], [["Enemy", "Wave", "Other"], ["Boss"]])


func test_a_kill_counts_however_it_is_done():
	await play(
		[
			actor("Queued", ENEMY),
			actor("Freed", ENEMY),
			actor("Removed", ENEMY),
			actor("Late", ENEMY)
		]
	)
	here("Freed").free()
	var removed := here("Removed")
	here().remove_child(removed)
	removed.queue_free()
	await kill("Queued")
	here("Late").queue_free()
	await leave_and_return()
	assert_eq(names(here()), [])
	await rest()
	assert_eq(names(here()), ["Queued", "Freed", "Removed", "Late"])


func test_a_pooled_actor_is_not_dead():
	await play([actor("Enemy", ENEMY)])
	var enemy := here("Enemy")
	here().remove_child(enemy)
	await frames(2)
	assert_true(enemy.get_node("State").is_registered())
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	assert_eq(here("Enemy"), enemy)


func test_a_level_kept_outside_the_tree_gets_its_reset_on_returning():
	var room := add(
		(
			load(level([make("WSRFWorld", "World"), actor("Hurt", ENEMY), actor("Dead", ENEMY)]))
			. instantiate()
		)
	)
	await frames(2)
	room.get_node("Hurt").health = 1
	await kill("Level/Dead")
	here().remove_child(room)
	await frames(2)
	await rest()
	add(room)
	await frames(2)
	assert_eq([room.get_node("Hurt").health, names(room)], [3, ["World", "Hurt", "Dead"]])


func test_a_pooled_actor_exists_once_after_a_reset_while_its_level_was_out_of_the_tree():
	for is_level_back_first in [false, true]:
		var room := add(
			load(level([make("WSRFWorld", "World"), actor("Enemy", ENEMY)])).instantiate()
		)
		await frames(2)
		var enemy := room.get_node("Enemy")
		enemy.health = 1
		room.remove_child(enemy)
		here().remove_child(room)
		await frames(2)
		# The enemy does not respond to the second reason, so it stays in the pool.
		await WSRF.reset_region("*", "Other" if is_level_back_first else WSRF.REASON_REST).wait()
		add(room)
		await frames(2)
		if is_level_back_first:
			await rest()
			await frames(2)
		assert_eq([names(room), room.get_node("Enemy")], [["World", "Enemy"], enemy])
		assert_eq([enemy.health, enemy.get_node("State").is_registered()], [3, true])
		room.free()


func test_a_rest_elsewhere_revives():
	var source := """
		var reasons := []
		func _ready():
			$Enemy/State.actor_reset_completed.connect(func(request): reasons.append(request.reason))
	"""
	var castle := level([actor("Enemy", ENEMY, {}, [], {regions = ["Castle"]})], {script = source})
	await open_scene(castle)
	await kill("Enemy")
	await leave_and_return()
	assert_eq(here("Enemy"), null)
	await leave()
	await WSRF.reset_region("Castle", "Game.Other").wait()
	assert_eq(await after_restart(castle, ["has_node('Enemy')"]), [false])
	await rest("Castle")
	assert_eq(
		await after_restart(castle, ["has_node('Enemy')", "reasons"]), [true, [WSRF.REASON_REST]]
	)
	await open_scene(castle)
	assert_eq([here("Enemy").health, here().reasons], [3, [WSRF.REASON_REST]])


func test_one_unloaded_actor_can_be_reset():
	await play([actor("A", ENEMY), actor("B", ENEMY)])
	var id := id_of("A")
	var path := here().scene_file_path
	await kill("A")
	await kill("B")
	await leave()
	assert_true((await WSRF.reset_actor(id).wait()).ok)
	await open_scene(path)
	assert_eq(names(here()), ["A"])


func test_three_levels_are_as_they_were_left():
	var levels := range(3).map(func(_at): return level([actor("Chest", SHORTCUT)]))
	for at in 3:
		await open_scene(levels[at])
		here("Chest").health = 10 + at
	for at in 3:
		assert_eq(await after_restart(levels[at], ["get_node('Chest').health"]), [10 + at])


func test_what_happened_since_beats_the_loaded_snapshot():
	await play([actor("Chest", SHORTCUT)])
	here("Chest").health = 2
	await save()
	await load_save()
	here("Chest").health = 0
	await leave_and_return()
	assert_eq(here("Chest").health, 0)


func test_memory_decides_what_outlasts_an_unload():
	await play(
		[actor("Prop", PROP), actor("Enemy", ENEMY), actor("Trap", TRAP), actor("Sprung", TRAP)]
	)
	for one in here().get_children():
		one.health = 1
	await kill("Sprung")
	await leave_and_return()
	assert_eq(here().get_children().map(func(one): return one.health), [1, 3, 3, 3])


func test_a_dropped_item_is_there_once():
	var data := script("@export var kind := ''", "Resource")
	var source := """
		var item_data: Resource
		var label := ""
		var age := 0
		func _ready():
			label = item_data.kind
			age = 5
	"""
	var item := scene(actor("Item", PICKUP, {script = source}))
	await play([make("Node2D", "Loot")])
	var dropped: Node = load(item).instantiate()
	dropped.item_data = data.new()
	dropped.item_data.kind = "sword"
	here("Loot").add_child(dropped)
	dropped.position = Vector2(4, 2)
	await frames(2)
	dropped.age = 0
	await rest()
	await leave_and_return()
	await save()
	await load_save()
	await load_save()
	var describe := func(one): return [one.label, one.item_data.kind, one.position, one.age]
	assert_eq(here("Loot").get_children().map(describe), [["sword", "sword", Vector2(4, 2), 0]])
	assert_eq(
		await after_restart(here().scene_file_path, ["get_node('Loot/Item').label"]), ["sword"]
	)
	await kill("Loot/Item")
	await leave_and_return()
	assert_eq(names(here("Loot")), [])


func test_a_new_game_carries_nothing_over():
	for order in ["new game first", "scene first"]:
		var other := level([actor("Boss", BOSS)])
		await open_scene(other)
		await kill("Boss")
		await play([actor("Chest", SHORTCUT), actor("Boss", BOSS)])
		var path := here().scene_file_path
		here("Chest").health = 0
		await kill("Boss")
		if order == "scene first":
			get_tree().change_scene_to_file(other)
		WSRF.new_game()
		if order == "new game first":
			get_tree().change_scene_to_file(other)
		await frames(4)
		assert_eq(names(here()), ["Boss"], order)
		await open_scene(path)
		assert_eq([here("Chest").health, names(here())], [3, ["Chest", "Boss"]], order)


func test_force_resets_the_persistent_and_the_consumed():
	await play([actor("Chest", SHORTCUT), actor("Boss", BOSS), actor("Key", PICKUP)])
	here("Chest").health = 0
	here("Key/State").mark_consumed()
	await kill("Boss")
	assert_eq(counts(await rest()), [0, 0, 0, 3])
	assert_eq(counts(await rest("*", true)), [2, 1, 0, 0])
	assert_eq(
		[here("Chest").health, here("Boss").health, here("Key/State").is_consumed()], [3, 3, false]
	)


func test_the_remembered_dead_run_ready_and_nothing_else():
	var room := level(
		[make("WSRFWorld", "World"), actor("Boss", BOSS, {script = WATCHER})],
		{script = "@onready var title = $Boss.name"}
	)
	var first := add(load(room).instantiate())
	await frames(2)
	var seen: Array = first.get_node("Boss").seen
	await kill("Level/Boss")
	first.free()
	for moment in [get_tree().physics_frame, get_tree().process_frame]:
		seen.clear()
		await moment
		var again := add(load(room).instantiate())
		await frames(3)
		assert_eq([again.title, names(again), seen], [&"Boss", ["World"], []])
		again.free()


func test_a_gate_is_not_stuck_half_open():
	await play([make("Node2D", "Gate", {}, [state(SHORTCUT), make("Node2D", "Bars")])])
	here("Gate/Bars").create_tween().tween_property(here("Gate/Bars"), "position:y", 60.0, 5)
	await frames(5)
	await leave_and_return()
	assert_eq(here("Gate/Bars").position.y, 60.0)


func test_a_cut_connection_is_remembered():
	var source := """
		signal used
		var uses := 0
		func _ready():
			used.connect(_use, CONNECT_ONE_SHOT)
		func _use():
			uses += 1
			used.connect(_again.bind(10))
		func _again(amount):
			uses += amount
	"""
	await play([actor("Lever", SHORTCUT, {script = source})])
	here("Lever").used.emit()
	await leave_and_return()
	here("Lever").used.emit()
	assert_eq(here("Lever").uses, 11)


func test_policy_changed_in_play_is_remembered():
	await play([actor("Enemy", ENEMY, {}, [], {regions = ["Castle"]})])
	here("Enemy/State").set_region_membership(["Forest"])
	here("Enemy/State").ignored_properties = ["health"]
	assert_eq([WSRF.get_actors("Castle"), WSRF.get_actors("forest")], [[], [here("Enemy")]])
	await leave_and_return()
	assert_eq(here("Enemy/State").regions, PackedStringArray(["Forest"]))
	assert_eq(here("Enemy/State").ignored_properties, PackedStringArray())
	await WSRF.new_game().wait()
	assert_eq(WSRF.get_actors("Castle"), [here("Enemy")])


func test_a_load_undoes_and_redoes_kills():
	await play(
		[
			actor("Before", ENEMY),
			actor("After", ENEMY),
			actor("Pot", PROP, {}, [actor("Key", PICKUP)])
		]
	)
	await kill("Before")
	await kill("Pot/Key")
	await save()
	await rest("*", true)
	await kill("After")
	await kill("Pot")
	await load_save()
	assert_eq([names(here()), names(here("Pot"))], [["After", "Pot"], ["State"]])
	await rest()
	assert_eq(names(here()), ["Before", "After", "Pot"])


func test_what_is_freed_only_because_its_level_leaves_is_not_killed():
	var source := """
		func _ready():
			for gate in [$Before, $After]:
				$Guard.tree_exited.connect(gate.queue_free)
	"""
	var titles := ["Before", "Guard", "After"]
	await play(titles.map(actor.bind(StateComponent.PRESET_ENEMY)), {script = source})
	await leave_and_return()
	assert_eq(names(here()), titles)
	await kill("Guard")
	await leave_and_return()
	assert_eq(names(here()), [])


func test_a_kill_just_after_the_scene_was_changed_counts():
	await play([actor("Boss", StateComponent.PRESET_BOSS)])
	var path := here().scene_file_path
	var boss := here("Boss")
	get_tree().change_scene_to_file("res://runner/empty.tscn")
	boss.queue_free()
	await frames(3)
	await open_scene(path)
	assert_eq(names(here()), [])

extends "res://world/base.gd"
## Pools, spawners, and pickups that a level lays out late.

const POOL := """
	@export var item: PackedScene
	@export var detaches := false
	var idle := []
	var busy := []
	func _ready():
		for _shot in 3:
			idle.append(item.instantiate())
			idle.back().hide()
			if not detaches:
				add_child(idle.back())
	func fire():
		busy.append(idle.pop_back())
		busy.back().show()
		if detaches:
			add_child(busy.back())
	func _notification(what):
		if what == NOTIFICATION_PREDELETE and detaches:
			for shot in idle:
				shot.free()
"""

const SPAWNER := """
	@export var item: PackedScene
	var alive := 0
	func _process(_delta):
		if alive < 3 and Engine.get_process_frames() % 2 == 0:
			var bat := item.instantiate()
			bat.tree_exited.connect(func(): alive -= 1)
			alive += 1
			add_sibling(bat)
"""

const SHELF := """
	@export var item: PackedScene
	@export var rolls := false
	func _ready():
		await get_tree().physics_frame
		await get_tree().physics_frame
		for index in 3:
			var cup := item.instantiate()
			cup.position.x = randf() if rolls else float(index)
			add_child(cup)
"""


func item(preset: int) -> PackedScene:
	var made := make("Node2D", "Item", {script = FIGHTER}, [state(preset)] if preset >= 0 else [])
	made.add_to_group("item", true)
	return load(scene(made))


func items() -> Array:
	return get_tree().get_nodes_in_group("item")


func test_a_reset_and_a_load_free_no_shot_that_a_pool_lists():
	for preset in [-1, StateComponent.PRESET_RUNTIME_ACTOR, ENEMY]:
		for detaches in [false, true]:
			await play(
				[actor("Pool", TRAP, {script = POOL, item = item(preset), detaches = detaches})]
			)
			var shots: Array = here("Pool").idle.duplicate()
			await save()
			for restore in [rest, load_save]:
				here("Pool").fire()
				await frames(2)
				await restore.call()
				var flying := items().filter(func(shot): return shot.visible)
				assert_eq([here("Pool").idle, here("Pool").busy, flying], [shots, [], []])
				assert_true(shots.all(is_instance_valid))


func test_a_re_created_pool_keeps_one_set_of_shots():
	var values := {script = POOL, item = item(StateComponent.PRESET_RUNTIME_ACTOR)}
	await play([actor("Pool", TRAP, values, [], {recreate = StateComponent.RECREATE_ALWAYS})])
	for reset in 3:
		here("Pool").fire()
		await rest()
		await frames(1)
		assert_eq([items().size(), here("Pool").get_child_count()], [3, 4])
		assert_true(here("Pool").idle.all(is_instance_valid))


func test_a_pool_that_is_no_actor_is_told_once_how_to_be_one():
	var values := {script = POOL, item = item(StateComponent.PRESET_RUNTIME_ACTOR)}
	await play([make("Node2D", "Pool", values)])
	await rest()
	expect_warning("Pool keeps spawned actors in `idle`", 1)


func test_a_spawner_that_counts_by_tree_exited_goes_on_spawning():
	for is_marked in [false, true]:
		var children := [state(TRAP)] if is_marked else []
		await play([make("Node2D", "Spawner", {script = SPAWNER, item = item(ENEMY)}, children)])
		await save()
		for restore in [rest, load_save]:
			await frames(10)
			await restore.call()
			await frames(10)
			assert_eq([items().size(), here("Spawner").alive], [3, 3])


func test_a_listener_that_only_gives_rewards_hears_of_no_reset():
	await play([], {script = "var score := 0\nfunc reward():\n\tscore += 10"})
	var bat := item(ENEMY).instantiate()
	bat.tree_exited.connect(here().reward)
	here().add_child(bat)
	await frames(2)
	assert_eq([counts(await rest()), here().score], [[0, 0, 1, 0], 0])


func test_a_spawner_whose_count_would_be_saved_is_told_so():
	await play([actor("Spawner", SHORTCUT, {script = SPAWNER, item = item(ENEMY)})])
	await frames(10)
	expect_warning("Spawner counts spawned actors in `alive`", 1)


func test_a_script_that_adds_its_enemies_once_is_told_how_they_can_return():
	await play([make("Node2D", "Shelf", {script = SHELF, item = item(ENEMY)})])
	await frames(5)
	await rest()
	await frames(70)
	expect_warning("Shelf adds it once after an `await`", 1)


func test_enemies_that_are_added_once_return_with_either_remedy():
	var names := SHELF.replace("add_child(cup)", "WSRF.assign_id(cup, str(index)); add_child(cup)")
	for source in [names, SHELF]:
		var children := [state(TRAP)] if source == SHELF else []
		await play([make("Node2D", "Shelf", {script = source, item = item(ENEMY)}, children)])
		await frames(5)
		items()[0].queue_free()
		await rest()
		await frames(70)
		assert_eq(items().size(), 3)


func test_a_spawner_that_awaits_and_goes_on_is_told_nothing():
	var source := SHELF + "\t\tawait get_tree().create_timer(0.5).timeout\n"
	source += "\t\tadd_child(item.instantiate())\n"
	await play([make("Node2D", "Shelf", {script = source, item = item(ENEMY)})])
	await frames(5)
	await rest()
	await frames(70)
	assert_eq(items().size(), 1)


func test_pickups_that_are_laid_out_late_do_not_multiply():
	for rolls in [false, true]:
		await play([make("Node2D", "Shelf", {script = SHELF, item = item(PICKUP), rolls = rolls})])
		await frames(5)
		items()[0].queue_free()
		items()[1].health = 1
		var places := items().slice(1).map(func(cup): return [cup.position.x, cup.health])
		for visit in 3:
			await leave_and_return()
			await frames(5)
		var found := items().map(func(cup): return [cup.position.x, cup.health])
		found.sort()
		places.sort()
		assert_eq(found, places)


func test_laid_out_pickups_hold_over_a_restart_and_a_new_game():
	await play([make("Node2D", "Shelf", {script = SHELF, item = item(PICKUP)})])
	await frames(5)
	items()[0].queue_free()
	await save()
	assert_eq(await in_new_process("_count_after_load", [here().scene_file_path]), 2)
	await WSRF.new_game().wait()
	await leave_and_return()
	await frames(5)
	assert_eq(items().size(), 3)


func test_a_save_from_before_pickups_were_laid_out_does_not_lose_them():
	await play([make("Node2D", "Shelf", {script = SHELF, item = item(PICKUP), rolls = true})])
	await frames(5)
	items()[0].queue_free()
	await save()
	await WSRF.new_game().wait()
	assert_eq(items().size(), 3)
	await load_save()
	assert_eq(items().size(), 2)
	await leave_and_return()
	await frames(5)
	assert_eq(items().size(), 2)


func _count_after_load(path: String) -> int:
	await load_save()
	await open_scene(path)
	await frames(5)
	return items().size()


func test_equal_loot_that_drops_in_play_is_never_taken_for_laid_out():
	var loot := item(PICKUP)
	await play([], {script = "var wave := 0"})
	for visit in 2:
		await physics_frames(70)
		here().add_child(loot.instantiate())
		await leave_and_return()
	assert_eq(items().size(), 2)
	await physics_frames(70)
	here().add_child(loot.instantiate())
	await frames(2)
	assert_eq(items().size(), 3)
	expect_warning("If the level adds it on each visit, it multiplies", 1)


func test_an_enemy_from_a_spawners_very_first_frame_is_spawned():
	var eager := SPAWNER.replace(" and Engine.get_process_frames() % 2 == 0", "")
	await frames(1)
	add(
		load(level([make("Node2D", "Spawner", {script = eager, item = item(ENEMY)})])).instantiate()
	)
	await frames(5)
	assert_eq(counts(await rest()), [0, 0, 3, 0])
	await frames(5)
	assert_eq(items().size(), 3)

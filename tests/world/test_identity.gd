extends "base.gd"


func test_a_component_added_later_gives_each_instance_an_identity():
	var coin := scene(make("Node2D", "Coin"))
	var place := func(count):
		return level(range(count).map(func(at): return instance(coin, "Coin%d" % at)))
	var levels := [70, 70, 60].map(place)
	write_scene(coin, make("Node2D", "Coin", {}, [state(PICKUP)]))
	var ids := {}
	for path in levels:
		await open_scene(path)
		for one in here().get_children():
			ids[one.get_node("State").get_scoped_id()] = true
	assert_eq(ids.size(), 200)


func test_a_copied_level_has_its_own_state():
	var original := level([actor("Enemy", ENEMY)])
	DirAccess.copy_absolute(original, "res://made/copy.tscn")
	await open_scene(original)
	await kill("Enemy")
	await open_scene("res://made/copy.tscn")
	assert_ne(here("Enemy"), null)
	await open_scene(original)
	assert_eq(here("Enemy"), null)


func test_a_level_swapped_in_one_frame_hands_its_state_over():
	for marker in [[make("WSRFWorld", "World")], []]:
		for new_first in [false, true]:
			var room := level(
				(
					[actor("Chest", SHORTCUT), actor("Enemy", ENEMY)]
					+ marker.map(func(node): return node.duplicate())
				)
			)
			var old := add(load(room).instantiate())
			await frames(2)
			old.get_node("Chest").health = 0
			old.get_node("Enemy").queue_free()
			var new: Node = load(room).instantiate()
			if new_first and marker:
				add(new)
			old.queue_free()
			if not new.is_inside_tree():
				add(new)
			await frames(2)
			assert_eq([new.get_node("Chest").health, new.has_node("Enemy")], [0, false])
			new.free()
		marker.map(func(node): node.free())


func test_two_instances_of_a_room_keep_apart():
	var room := scene(make("Node2D", "Room", {}, [instance(scene(actor("Enemy", ENEMY)), "Enemy")]))
	await play([instance(room, "East"), instance(room, "West")])
	await kill("East/Enemy")
	await leave_and_return()
	assert_eq([names(here("East")), names(here("West"))], [[], ["Enemy"]])


func test_an_instances_written_key_outlasts_a_rename():
	var chest := scene(actor("Chest", SHORTCUT))
	await play([instance(chest, "Chest")])
	here("Chest").health = 0
	var path := here().scene_file_path
	await leave()
	var moved := instance(chest, "Treasure", {"metadata/_wsrf_key": "Chest"})
	await open_scene(
		write_scene(path, make("Node2D", "Level", {}, [make("Node2D", "Vault", {}, [moved])]))
	)
	assert_eq(here("Vault/Treasure").health, 0)


func test_what_ready_adds_is_placed():
	var source := """
		func _ready():
			for at in 3:
				var enemy = load("%s").instantiate()
				enemy.max_health = 10 + at
				$Enemies.add_child(enemy)
	"""
	await play([make("Node2D", "Enemies")], {script = source % scene(actor("Enemy", ENEMY))})
	var healths := func():
		return here("Enemies").get_children().map(func(enemy): return enemy.health)
	here("Enemies").get_child(1).queue_free()
	await leave_and_return()
	assert_eq(healths.call(), [10, 12])
	await rest()
	assert_eq(healths.call(), [10, 11, 12])


func test_a_room_added_later_is_placed_and_an_actor_spawned():
	var enemy := scene(actor("Enemy", ENEMY))
	var room := scene(make("Node2D", "Room", {}, [instance(enemy, "Guard")]))
	await play([])
	add(load(room).instantiate())
	add(load(room).instantiate())
	add(load(enemy).instantiate())
	await frames(2)
	assert_eq(counts(await rest()), [1, 0, 2, 0], "the second room's name is made up")
	await kill("Room/Guard")
	here("Room").free()
	add(load(room).instantiate())
	await frames(2)
	assert_eq(names(here("Room")), [])


func test_a_placeholders_room_is_placed():
	var room := scene(make("Node2D", "Room", {}, [actor("Guard", ENEMY)]))
	var placeholder := instance(room, "Room")
	placeholder.set_scene_instance_load_placeholder(true)
	await play([placeholder])
	var loaded: Node = here("Room").create_instance()
	await frames(2)
	loaded.get_node("Guard").queue_free()
	await leave_and_return()
	here("Room").create_instance(true)
	await frames(2)
	assert_eq(names(here("Room")), [])


func test_an_assigned_id_lasts():
	var boss := scene(actor("Boss", BOSS))
	var summon := func():
		var node: Node = load(boss).instantiate()
		WSRF.assign_id(node, "summoned")
		add(node)
		add(actor("Made", PICKUP))
		here("Made").free()
		await frames(2)
	await play([])
	await summon.call()
	here("Boss").health = 1
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	await kill("Boss")
	await leave_and_return()
	await summon.call()
	assert_eq(names(here()), [])


func test_a_stable_id_set_by_code_lasts():
	await play([])
	add(actor("Chest", SHORTCUT, {}, [], {stable_id = "chest"}))
	await frames(2)
	here("Chest").health = 0
	await leave_and_return()
	add(actor("Renamed", SHORTCUT, {}, [], {stable_id = "chest"}))
	await frames(2)
	assert_eq(here("Renamed").health, 0)


func test_a_second_actor_with_one_id_is_refused():
	expect_error("/root/Level/B has the same ID as /root/Level/A")
	await play(
		[
			actor("A", ENEMY, {}, [], {stable_id = "twin"}),
			actor("B", ENEMY, {}, [], {stable_id = "twin"})
		]
	)
	assert_eq([here("A/State").is_registered(), here("B/State").is_registered()], [true, false])
	await kill("B")
	assert_eq(WSRF.find_actor(id_of("A")), here("A"))
	await leave()


func test_bad_calls_name_their_cause():
	await play([actor("Enemy", ENEMY)])
	var freed := Node.new()
	freed.free()
	expect_error("assign_id came too late for /root/Level/Enemy")
	WSRF.assign_id(here("Enemy"), "late")
	expect_error("unload needs a node")
	WSRF.unload(freed)
	expect_error("persistence of /root/Level/Enemy/State can't be 7")
	here("Enemy/State").persistence = 7
	expect_error("more than one StateComponent")
	here("Enemy").add_child(state(BOSS))
	assert_eq([WSRF.find_actor("nonsense"), WSRF.get_actors()], [null, [here("Enemy")]])


func test_a_level_made_on_a_thread_works():
	# needs: threads
	var path := level(
		[
			make("WSRFWorld", "World"),
			make("WSRFRegion", "Region", {regions = ["Cave"]}),
			actor("Enemy", ENEMY)
		]
	)
	var thread := Thread.new()
	thread.start(
		func():
			load(path).instantiate().free()
			return load(path).instantiate()
	)
	await until(func(): return not thread.is_alive())
	add(thread.wait_to_finish())
	await frames(2)
	await kill("Level/Enemy")
	assert_eq(counts(await rest("Cave")), [0, 1, 0, 0])

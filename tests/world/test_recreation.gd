extends "base.gd"

const REMEMBERS_READY := """
	signal rang
	@export var power := 1
	@export var friend: Node
	@export var friends: Array[Node]
	@export var loot: Array[int]
	var at_ready := {}
	var rings := 0
	static var last_ready := {}
	func _ready():
		last_ready = {
			name = name, index = get_index(), owner = owner, groups = get_groups(), power = power,
			friend = friend, friends = friends.duplicate(), loot = loot.duplicate(),
			children = get_children().map(func(child): return child.name),
			listeners = rang.get_connections().size(),
		}
	func hear():
		rings += 1
"""


func test_all_is_set_before_ready():
	var guard := instance(
		scene(actor("Guard", ENEMY, {script = REMEMBERS_READY})),
		"Guard",
		{power = 7, unique_name_in_owner = true},
		[make("Node", "Hat")]
	)
	var wall := make("Node2D", "Wall", {script = "signal rang\nfunc hear():\n\tpass"})
	var root := make("Node2D", "Level", {}, [actor("Boss", BOSS), guard, wall])
	guard.friend = wall
	guard.friends.assign([wall, guard])
	guard.loot.assign([1, 2])
	guard.add_to_group("guards", true)
	guard.rang.connect(wall.hear, CONNECT_PERSIST)
	wall.rang.connect(guard.hear, CONNECT_PERSIST)
	await open_scene(scene(root))
	var expected: Dictionary = here("Guard").last_ready
	here("Guard").loot.append(3)
	await kill("Boss")
	await kill("Guard")
	var recreated := []
	WSRF.actor_recreated.connect(recreated.append, CONNECT_ONE_SHOT)
	await rest()
	expected.merge({index = 0, friends = [here("Wall"), here("Guard")]}, true)
	assert_eq(here("Guard").last_ready, expected)
	assert_eq([here("%Guard"), recreated], [here("Guard"), [here("Guard")]])
	here("Wall").rang.emit()
	assert_eq(here("Guard").rings, 1)


func test_an_inherited_scene_with_editable_children_in_a_room():
	var base := scene(actor("Enemy", ENEMY, {}, [make("Sprite2D", "Body")]))
	var knight := _scene_on(
		base,
		"""
		[node name="Knight" instance=ExtResource("1")]
		max_health = 5
		[node name="Body" parent="."]
		flip_h = true
		[node name="Shield" type="Node2D" parent="."]
		"""
	)
	var room := _scene_on(
		knight,
		"""
		[node name="Room" type="Node2D"]
		[node name="Knight" parent="." instance=ExtResource("1")]
		rotation = 1.0
		[node name="Body" parent="Knight"]
		flip_v = true
		[editable path="Knight"]
		"""
	)
	var crypt := _scene_on(
		room,
		"""
		[node name="Crypt" instance=ExtResource("1")]
		[node name="Shield" parent="Knight"]
		z_index = 4
		"""
	)
	var castle := _scene_on(
		crypt,
		"""
		[node name="Level" type="Node2D"]
		[node name="Crypt" parent="." instance=ExtResource("1")]
		[node name="Knight" parent="Crypt"]
		max_health = 8
		[node name="Torch" type="Node2D" parent="Crypt/Knight/Body"]
		[editable path="Crypt"]
		"""
	)
	await open_scene(castle)
	var describe := func():
		var one := here("Crypt/Knight")
		var body := one.get_node("Body")
		return [
			one.health,
			one.rotation,
			one.owner,
			one.scene_file_path,
			body.flip_h,
			body.flip_v,
			one.get_node("Shield").z_index,
			body.get_node("Torch").owner,
			id_of("Crypt/Knight")
		]
	var before: Array = describe.call()
	assert_eq(before.slice(4, 8), [true, true, 4, here()])
	await kill("Crypt/Knight")
	assert_eq(counts(await rest()), [0, 1, 0, 0])
	assert_eq(describe.call(), before)


func test_a_branch_made_by_code():
	await play([make("Node2D", "Wall")])
	var made := actor(
		"Made",
		ENEMY,
		{script = REMEMBERS_READY, power = 4, friend = here("Wall")},
		[make("Timer", "Timer", {wait_time = 7}), actor("Key", PICKUP)]
	)
	made.add_to_group("guards")
	made.get_node("Timer").timeout.connect(made.hear)
	add(made)
	made.position = Vector2(3, 3)
	await frames(2)
	var expected: Dictionary = made.last_ready
	for _life in 2:
		await kill("Made")
		assert_eq(counts(await rest()), [0, 1, 0, 1])
		assert_eq(here("Made").last_ready, expected)
		here("Made/Timer").timeout.emit()
		assert_eq(
			[here("Made").position, here("Made/Timer").wait_time, here("Made").rings],
			[Vector2(3, 3), 7.0, 1]
		)
		assert_true(here("Made/Key/State").is_registered())


func test_what_the_levels_code_gave_it_is_back():
	var source := """
		func _ready():
			$Enemy.health = 40
			var bar := Node2D.new()
			bar.name = "Bar"
			bar.z_index = 2
			$Enemy.add_child(bar)
			var component := StateComponent.new()
			component.behavior_preset = StateComponent.PRESET_ENEMY
			$Enemy.add_child(component)
	"""
	await play([make("Node2D", "Enemy", {script = FIGHTER})], {script = source})
	for _life in 2:
		await kill("Enemy")
		await rest()
		assert_eq(
			[here("Enemy").health, here("Enemy/Bar").z_index, here("Enemy").get_child_count()],
			[40, 2, 2]
		)


func test_actors_that_refer_to_each_other_are_linked_before_ready():
	var source := "@export var friend: Node\n@onready var knew := friend != null"
	var twins := [actor("A", ENEMY, {script = source}), actor("B", ENEMY, {script = source})]
	twins[0].friend = twins[1]
	twins[1].friend = twins[0]
	await play(twins)
	here("A").queue_free()
	await kill("B")
	await rest()
	assert_eq([here("A").friend, here("B").friend], [here("B"), here("A")])
	assert_eq([here("A").knew, here("B").knew], [true, true])


func test_stale_references_are_mended_at_any_depth():
	var source := """
		class Quest:
			var target
		var listed: Array[Node] = []
		var quest := Quest.new()
		@onready var nested := {"all": [$Enemy], $Enemy: "key", "last": $Enemy/Eye}
		func _ready():
			quest.target = $Enemy
	"""
	var lists_itself := "func _ready():\n\tget_parent().listed.append(self)"
	await play(
		[actor("Enemy", ENEMY, {script = lists_itself}, [make("Node", "Eye")])], {script = source}
	)
	await kill("Enemy")
	await rest()
	var enemy := here("Enemy")
	assert_eq(here().nested, {"all": [enemy], enemy: "key", "last": here("Enemy/Eye")})
	assert_eq(
		[here().nested.keys()[1], here().quest.target, here().listed], [enemy, enemy, [enemy]]
	)


func test_stale_references_are_mended_in_shared_and_circular_data():
	var source := """
		var plain := [1, 2]
		var rows := range(50).map(func(id): return {id = id, tags = [id], same = plain})
		var typed: Dictionary[int, Node] = {}
		var ring := [{}]
		var frozen := [[]]
		func _ready():
			ring[0].back = ring.duplicate()
		func point():
			rows[7].tags.append($Enemy)
			rows[8][1] = {$Enemy: 1}
			typed[1] = $Enemy
			ring[0].who = $Enemy
			frozen[0].append($Enemy)
			frozen.make_read_only()
	"""
	await play([actor("Enemy", ENEMY)], {script = source})
	# The first search finds plain values only, which must not be taken for granted by the next.
	await kill("Enemy")
	await rest()
	here().point()
	await kill("Enemy")
	await rest()
	var level := here()
	var found := [level.rows[7].tags[1], level.rows[8][1].keys()[0], level.typed[1]]
	found += [level.ring[0].back[0].who, level.frozen[0][0]]
	assert_eq(found, found.map(func(_each): return here("Enemy")))
	level.ring[0].clear()


func test_a_bound_argument_and_a_pending_await_follow():
	var source := """
		var last
		var waited := false
		func _ready():
			$Enemy.died.connect(_note.bind($Enemy))
			await $Enemy.died
			waited = true
		func _note(enemy):
			last = enemy
	"""
	await play(
		[actor("Enemy", ENEMY, {}, [], {recreate = StateComponent.RECREATE_ALWAYS})],
		{script = source}
	)
	await rest()
	await rest()
	here("Enemy").died.emit()
	assert_eq([here().last, here().waited], [here("Enemy"), true])


func test_siblings_that_are_missing_count_though_the_reset_is_not_theirs():
	var actors := ["Moved", "Dead", "Enemy"].map(func(title): return actor(title, ENEMY))
	await play(actors + [make("Node", "Gone"), make("Node2D", "Cart")])
	here("Moved").reparent(here("Cart"))
	here("Gone").free()
	var id := id_of("Enemy")
	await kill("Dead")
	await kill("Enemy")
	await WSRF.reset_actor(id).wait()
	assert_eq([here("Enemy").get_index(), here("Cart").get_index()], [0, 1])


func test_riders_are_never_freed():
	for recreate in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ALWAYS]:
		var player := make("Node2D", "Hero")
		player.add_to_group("Player", true)
		await play(
			[actor("Lift", PROP, {}, [], {recreate = recreate}), player, actor("Statue", SHORTCUT)]
		)
		here("Hero").reparent(here("Lift"))
		here("Statue").reparent(here("Lift"))
		here("Lift").add_child(make("Node2D", "Dust"))
		await rest()
		assert_eq(names(here("Lift")), ["State", "Hero", "Statue"])


func test_when_an_actor_is_replaced():
	var cases := {
		"": false,
		"# await\nvar text = 'await'": false,
		"func f():\n\tawait ready": true,
		"func f():\n\tget_tree().create_tween()": true,
		"func _ready():\n\tcreate_tween().set_loops().tween_interval(1)": true,
		"func _ready():\n\tget_tree().create_timer(9).timeout.connect(hide)": true,
	}
	for source in cases:
		await play([actor("Actor", ENEMY, {script = source})])
		assert_eq((await rest()).recreated, int(cases[source]), source)


func test_lost_nodes_return_even_in_place():
	for recreate in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ONLY_IF_FREED]:
		var shield := make("Sprite2D", "Shield", {flip_h = true}, [make("Node2D", "Gem")])
		await play(
			[
				actor(
					"Enemy",
					ENEMY,
					{script = "@onready var gem = $Shield/Gem"},
					[shield],
					{recreate = recreate}
				)
			]
		)
		await kill("Enemy/Shield")
		assert_eq((await rest()).recreated, int(recreate == StateComponent.RECREATE_WHEN_NEEDED))
		assert_eq(
			[here("Enemy/Shield").flip_h, here("Enemy").gem], [true, here("Enemy/Shield/Gem")]
		)
		assert_eq(names(here("Enemy")), ["Shield", "State"])


func test_an_actor_under_a_lost_node_returns_with_it():
	for recreate in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ONLY_IF_FREED]:
		for how in ["free", "queue_free", "after a kill", "load"]:
			var turret := actor("Turret", ENEMY, {}, [actor("Gunner", ENEMY)])
			var arm := make("Node2D", "Arm", {}, [turret])
			await play([actor("Tank", ENEMY, {}, [arm], {recreate = recreate})])
			here("Tank/Arm/Turret/State").death_seconds = 7.0
			here("Tank/Arm/Turret").hidden.connect(here().hide)
			await save()
			if how == "after a kill":
				await kill("Tank/Arm/Turret")
			here("Tank/Arm").call("queue_free" if how == "queue_free" else "free")
			if how == "load":
				await load_save()
			else:
				var report := await rest()
				assert_eq(report.restored + report.recreated, 3, how)
			assert_eq(names(here("Tank/Arm/Turret")), ["Gunner", "State"], how)
			assert_eq(here("Tank/Arm/Turret/State").death_seconds, 7.0, how)
			assert_true(here("Tank/Arm/Turret").hidden.is_connected(here().hide), how)


func test_a_successor_keeps_the_connections_from_any_signal():
	var listener := "func hear(_a = 0, _b = 0, _c = 0):\n\tpass"
	await play([actor("Enemy", ENEMY, {}, [make("Area2D", "Body"), make("Label", "Name")])])
	var ear := add(make("Node", "Ear", {script = listener}))
	var all_signals := func():
		var found := []
		for node in [here("Enemy"), here("Enemy/Body"), here("Enemy/Name")]:
			found += node.get_signal_list().map(func(entry): return Signal(node, entry.name))
		return found
	for each: Signal in all_signals.call():
		each.connect(ear.hear)
	await kill("Enemy")
	await rest()
	assert_eq(all_signals.call().filter(func(each): return not each.is_connected(ear.hear)), [])


func test_an_actor_under_a_node_that_stays_lost_does_not_return():
	var arm := make("Node2D", "Arm", {}, [actor("Turret", ENEMY)])
	await play([actor("Tank", SHORTCUT, {}, [arm])])
	await kill("Tank/Arm")
	await rest()
	await save()
	await load_save()
	assert_eq(names(here("Tank")), ["State"])
	await rest("*", true)
	assert_eq(names(here("Tank/Arm")), ["Turret"])


func test_an_actor_that_is_unloaded_from_under_its_host_does_not_return():
	await play([actor("Tank", ENEMY, {}, [actor("Turret", ENEMY)])])
	WSRF.unload(here("Tank/Turret"))
	await frames(2)
	await rest()
	assert_eq(names(here("Tank")), ["State"])


func test_a_room_that_came_as_its_host_started_keeps_its_dead_when_it_is_added_again():
	var room := scene(make("Node2D", "Room", {}, [actor("Imp", ENEMY), actor("Ogre", BOSS)]))
	var adds := "func _ready():\n\tadd_room()\nfunc add_room():\n\tadd_child(load('%s').instantiate())"
	await play([state(SHORTCUT)], {script = adds % room})
	await kill("Room/Imp")
	await kill("Room/Ogre")
	for rests in [false, true]:
		WSRF.unload(here("Room"))
		await frames(2)
		if rests:
			await rest()
		assert_eq(names(here()), ["State"])
		here().add_room()
		await frames(2)
		assert_eq(names(here("Room")), ["Imp"] if rests else [])


func test_a_worlds_root_is_never_replaced():
	var root := await play([state(PROP)], {script = "var score := 0\nfunc f():\n\tawait ready"})
	root.score = 5
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	root.score = 6
	await leave_and_return()
	assert_eq(here().score, 6)


func test_a_spawned_actor_can_be_restored():
	var setup := {runtime_actor_mode = StateComponent.RUNTIME_RESTORE}
	await play([])
	add(load(scene(actor("Summon", ENEMY, {}, [], setup))).instantiate()).position.x = 8
	await frames(2)
	await kill("Summon")
	assert_eq(counts(await rest()), [0, 1, 0, 0])
	assert_eq(here("Summon").position.x, 8.0)
	await leave_and_return()
	assert_eq(names(here()), [])


## Only the editor can make an inherited scene, so it is written as text.
func _scene_on(other: String, nodes: String) -> String:
	var header := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]' % other
	return write_file("res://made/" + unique(".tscn"), header + nodes.dedent())

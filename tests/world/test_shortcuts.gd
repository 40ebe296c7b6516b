extends "base.gd"
## What a reset skips to be quick must never be something that has changed.

const WIRED := """
	signal struck
	signal healed
	func _ready():
		struck.connect($Lamp.hide)
"""
const FLINCHING := """
	var is_stunned := false
	var health := 10:
		set(value):
			health = value
			is_stunned = true
			$Inner.show()
"""


func test_a_connection_swapped_for_another_is_put_back():
	await play([actor("Enemy", PROP, {script = WIRED}, [make("Node2D", "Lamp")])])
	var enemy := here("Enemy")
	var lamp := here("Enemy/Lamp")
	# An outsider's connection stays, and from the first reset on it counts as no change.
	enemy.healed.connect(here().show)
	for _round in 2:
		await rest()
		enemy.struck.disconnect(lamp.hide)
		enemy.struck.connect(lamp.show)
		await rest()
		assert_eq(callables(enemy.struck), [lamp.hide])
		assert_eq(callables(enemy.healed), [here().show])


func test_a_connection_to_a_node_without_a_script_is_the_games_too():
	await play([actor("Enemy", PROP, {}, [make("Node2D", "Lamp")])])
	var enemy := here("Enemy")
	var lamp := here("Enemy/Lamp")
	enemy.child_entered_tree.connect(lamp.hide.unbind(1))
	enemy.renamed.connect(lamp.set_visible.bind(false))
	await rest()
	assert_eq(lamp.get_incoming_connections(), [])


func test_what_a_script_does_on_being_moved_back_is_undone():
	var source := """
		func _ready():
			set_notify_local_transform(true)
		func _notification(what):
			if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
				get_parent().health -= 1
	"""
	await play([actor("Enemy", PROP, {}, [make("Node2D", "Arm", {script = source})])])
	here("Enemy/Arm").position.x = 5
	await rest()
	assert_eq([here("Enemy/Arm").position.x, here("Enemy").health], [0.0, 3])


func test_instances_that_share_a_baseline_keep_what_is_their_own():
	var source := "@export var rank := 0\nvar bag := []"
	var path := scene(actor("Enemy", PROP, {script = source}, [make("Node2D", "Lamp")]))
	var ranks := [1, 1, 2, 1]
	await play(range(4).map(func(at): return instance(path, "E%d" % at, {rank = ranks[at]})))
	for enemy in here().get_children():
		enemy.rank = 9
		enemy.bag.append(1)
		enemy.get_node("Lamp").add_to_group(enemy.name)
	await rest()
	here("E0").bag.append(2)
	var all := here().get_children()
	assert_eq(all.map(func(enemy): return enemy.rank), ranks)
	assert_eq(all.map(func(enemy): return enemy.bag), [[2], [], [], []])
	assert_true(all.all(func(enemy): return enemy.get_node("Lamp").get_groups().is_empty()))


func test_a_successor_that_comes_out_differently_gets_the_old_baseline():
	var source := "static var made := 0\nvar number := 0\nfunc _ready():\n\tmade += 1\n\tnumber = made"
	await play([actor("Enemy", ENEMY, {script = source})])
	await kill("Enemy")
	await rest()
	assert_eq([here("Enemy").made, here("Enemy").number], [2, 1])


func test_a_getter_may_free_its_node():
	var source := """
		var is_doomed := false
		var bomb := 0:
			get:
				if is_doomed:
					get_node("Lamp").free()
					is_doomed = false
				return bomb
	"""
	await play([actor("Enemy", PROP, {script = source}, [make("Node2D", "Lamp")])])
	here("Enemy").is_doomed = true
	await save()
	assert_eq(here("Enemy/Lamp"), null)
	await rest()
	assert_true(here("Enemy/Lamp") is Node2D)


func test_what_a_named_setter_does_is_undone():
	var source := """
		var hits := 0
		var health := 10: set = set_health
		func set_health(value):
			health = value
			hits += 1
			create_tween().tween_property(self, "position:x", 50.0, 0.05)
	"""
	await play([actor("Enemy", ENEMY, {script = source})])
	here("Enemy").health = 3
	await rest()
	await frames(10)
	assert_eq([here("Enemy").health, here("Enemy").hits, here("Enemy").position.x], [10, 0, 0.0])


func test_callables_differ_by_their_bound_arguments():
	var source := """
		func _ready():
			$A.action = give.bind("sword")
			$B.action = give.bind("shield")
		func give(item):
			return item
	"""
	var path := scene(actor("Chest", PROP, {script = "var action: Callable"}))
	await play([instance(path, "A"), instance(path, "B")], {script = source})
	here("A").action = here().give.bind("stick")
	here("B").action = Callable()
	await rest()
	assert_eq([here("A").action.call(), here("B").action.call()], ["sword", "shield"])


func test_a_kept_value_does_not_disturb_a_successor_or_the_actors_in_it():
	var setup := {recreate = StateComponent.RECREATE_ALWAYS, persistent_properties = ["health"]}
	var inner := actor("Inner", ENEMY, {visible = false})
	await play([actor("Enemy", ENEMY, {script = FLINCHING}, [inner], setup)])
	here("Enemy").health = 3
	await rest()
	var enemy := here("Enemy")
	assert_eq([enemy.health, enemy.is_stunned, here("Enemy/Inner").visible], [3, false, false])


func test_a_returning_actor_is_as_it_left_whatever_its_setters_do():
	await play(
		[actor("Enemy", PROP, {script = FLINCHING}, [make("Node2D", "Inner", {visible = false})])]
	)
	here("Enemy").health = 3
	here("Enemy").is_stunned = false
	here("Enemy/Inner").hide()
	await leave_and_return()
	var enemy := here("Enemy")
	assert_eq([enemy.health, enemy.is_stunned, here("Enemy/Inner").visible], [3, false, false])


func callables(of: Signal) -> Array:
	return of.get_connections().map(func(connection): return connection.callable)


func test_what_a_setter_changes_is_undone_however_it_is_declared():
	var flinch := "\nfunc flinch(value):\n\thealth = value\n\tis_stunned = true"
	var named := "var is_stunned := false\nvar health := 10: set = flinch" + flinch
	var below := "var is_stunned := false\nvar health := 10:\n\tset = flinch" + flinch
	var inherited := 'extends "%s"\nvar mood := 0' % script(named, "Node2D").resource_path
	var sources := [named, below, inherited]
	await play(range(3).map(func(at): return actor("E%d" % at, PROP, {script = sources[at]})))
	for enemy in here().get_children():
		enemy.health = 4
		enemy.is_stunned = false
	await rest()
	for enemy in here().get_children():
		assert_eq([enemy.health, enemy.is_stunned], [10, false], enemy.name)


func test_a_change_that_a_getter_hides_shows_once_the_rest_is_restored():
	var source := """
		var total: int:
			get: return Engine.get_meta("stock") + $Purse.coins
			set(value): Engine.set_meta("stock", value - $Purse.coins)
	"""
	Engine.set_meta("stock", 5)
	var purse := make("Node", "Purse", {script = "var coins := 0"})
	await play([actor("Shop", PROP, {script = source}, [purse])])
	Engine.set_meta("stock", 2)
	here("Shop/Purse").coins = 3
	await rest()
	assert_eq([here("Shop").total, here("Shop/Purse").coins], [5, 0])
	await leave()
	Engine.remove_meta("stock")

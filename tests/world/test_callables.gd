extends "base.gd"
## Connections to every kind of callable, as an actor is re-created or removed.

const ALWAYS := {recreate = StateComponent.RECREATE_ALWAYS}
const LEVEL := """
	var heard := []
	var alive := []
	@rpc func remote(word := "rpc"):
		heard.append(word)
"""


func listen(to: Signal, flags := 0) -> void:
	to.connect(here().remote, flags)
	to.connect(here().heard.append.bind("array"), flags)
	to.connect(print.bind("utility"), flags)


func test_they_follow_a_recreated_actor():
	await play([actor("Foe", ENEMY)], {script = LEVEL})
	listen(here("Foe").died)
	for _life in 3:
		here("Foe").kill()
		await rest()
	assert_eq(here().heard, ["rpc", "array", "rpc", "array", "rpc", "array"])
	assert_eq(logged("print").filter(func(text): return "utility" in text).size(), 3)
	assert_true(here("Foe").died.is_connected(here().remote))


func test_they_dont_fire_when_the_actor_is_replaced():
	await play([actor("Foe", ENEMY, {}, [], ALWAYS)], {script = LEVEL})
	listen(here("Foe").tree_exited)
	await rest()
	await rest()
	assert_eq([here().heard, logged("print")], [[], []])
	await kill("Foe")
	assert_eq(here().heard, ["rpc", "array"])


func test_those_that_ready_makes_are_not_doubled():
	var source := """
		signal died
		@rpc func remote():
			get_parent().heard.append("own rpc")
		func _ready():
			died.connect(remote)
			died.connect(get_parent().heard.append.bind("own array"))
	"""
	var wired := """
		var heard := []
		var alive := ["level"]
		func _ready():
			$Foe.died.connect(alive.append.bind("level"), CONNECT_ONE_SHOT)
	"""
	await play([actor("Foe", ENEMY, {script = source}, [], ALWAYS)], {script = wired})
	for _life in 3:
		here("Foe").died.emit()
		await rest()
	assert_eq([here().heard.count("own rpc"), here().heard.count("own array")], [3, 3])
	assert_eq(here().alive, ["level", "level", "level", "level"])


func test_one_to_an_rpc_method_is_reset_and_saved():
	var source := """
		signal died
		@rpc func remote(_times): pass
	"""
	await play([actor("Foe", ENEMY, {script = source}), actor("Kept", SHORTCUT, {script = source})])
	var is_wired := func(title): return here(title).died.is_connected(here(title).remote)
	for title in ["Foe", "Kept"]:
		here(title).died.connect(here(title).remote.bind(2))
	await rest()
	assert_false(is_wired.call("Foe"))
	await leave_and_return()
	assert_true(is_wired.call("Kept"))


func test_a_list_lets_go_of_a_spawned_actor_that_a_reset_removes():
	await play([], {script = LEVEL})
	var minion := add(actor("Minion", ENEMY, {}, [], {origin = StateComponent.ORIGIN_RUNTIME}))
	here().alive.append(minion)
	minion.tree_exited.connect(here().alive.erase.bind(minion))
	minion.tree_exited.connect(here().heard.append.bind("reward"))
	await frames(2)
	assert_eq(counts(await rest()), [0, 0, 1, 0])
	assert_eq([here().alive, here().heard], [[], []])


func test_a_node_that_is_bound_to_an_arrays_method_is_reported():
	await play([actor("Foe", ENEMY)], {script = LEVEL})
	here("Foe").died.connect(here().alive.erase.bind(here("Foe")))
	expect_warning("`died` is connected to Array::erase with the old node bound")
	await kill("Foe")
	await rest()

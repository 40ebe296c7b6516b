extends "base.gd"
## What the game has asked to keep is saved and loaded in place, whoever else holds it.

const PLAYER := StateComponent.PRESET_PLAYER


func hero(bag: String, kept := ["Bag:"]) -> Node:
	var children := [make("Node", "Bag", {script = bag})]
	return actor("Player", PLAYER, {}, children, {persistent_properties = kept})


func die() -> void:
	await WSRF.reset_actor(here("Player"), WSRF.REASON_PLAYER_DEATH).wait()


func test_the_hooks_of_a_persistent_branch_follow_a_player():
	var bag := """
		static var slots := 0
		func _ready():
			slots = 0
		func _wsrf_capture():
			return {slots = slots}
		func _wsrf_restore(state):
			slots = state.slots
	"""
	var player := scene(hero(bag))
	var next := level([instance(player, "Player")])
	await play([instance(player, "Player")])
	here("Player/Bag").slots = 7
	here("Player").health = 1
	await die()
	assert_eq([here("Player/Bag").slots, here("Player").health], [7, 3])
	await open_scene(next)
	assert_eq(here("Player/Bag").slots, 7)
	assert_eq(await after_restart(next, ["get_node('Player/Bag').slots"]), [7])
	await WSRF.new_game().wait()
	assert_eq(here("Player/Bag").slots, 0)

extends "base.gd"
## Health and flasks follow the player, and a rest and a respawn refill them.

const VITALS := """
	var max_hp := 10
	var hp := 10:
		set(value):
			hp = mini(value, max_hp)
			if hp <= 0:
				Engine.set_meta("deaths", Engine.get_meta("deaths") + 1)
	var flasks := 3
	var shown := []
	func show_hud():
		shown = [hp, flasks]
"""
const LISTS := {
	persistent_properties = ["max_hp"],
	refilled_properties = ["hp = max_hp", "flasks"],
	after_restore = ["show_hud()"],
}


func before_each():
	Engine.set_meta("deaths", 0)


func assert_vitals(hp: int, flasks: int, note := ""):
	assert_eq([me().hp, me().flasks], [hp, flasks], note)
	assert_eq(me().shown, [hp, flasks], "the HUD " + note)


func test_they_follow_the_player_through_doors_travel_and_saves():
	await begin_with(hero(VITALS, LISTS))
	var camp := id_of("Camp")
	with(me(), {max_hp = 20, hp = 15, flasks = 1})
	await open_scene(MINES)
	assert_vitals(15, 1, "after a door")
	await ends(WSRF.fast_travel(camp))
	assert_vitals(15, 1, "after a travel")
	await ends(WSRF.quick_save())
	with(me(), {hp = 2, flasks = 0})
	await ends(WSRF.quick_load())
	assert_vitals(15, 1, "after a load")
	await resume()
	assert_vitals(15, 1, "after Continue")
	await ends(WSRF.new_game())
	assert_vitals(10, 3, "in a new game")


func test_a_rest_refills_before_the_games_effects_and_its_save():
	await begin_with(hero(VITALS, LISTS))
	with(me(), {max_hp = 20, hp = 4, flasks = 0})
	WSRF.rest_effects_requested.connect(func(_ticket): heard.append(me().shown))
	await ends(WSRF.rest(named("Camp")))
	assert_eq(heard.back(), [20, 3])
	await resume()
	assert_vitals(20, 3)


func test_every_kind_of_respawn_refills_and_never_writes_the_dead_health():
	for kind in ["here", "elsewhere", "freed", "recreated", "deaf"]:
		var values := LISTS.duplicate()
		if kind == "recreated":
			values.recreate = StateComponent.RECREATE_ALWAYS
		elif kind == "deaf":
			values.reset_reasons = []
		await start_over()
		await begin_with(hero(VITALS, values))
		if kind == "elsewhere":
			await open_scene(MINES)
		Engine.set_meta("deaths", 0)
		with(me(), {max_hp = 20, hp = 0, flasks = 0})
		if kind == "freed":
			me().free()
		await ends(WSRF.respawn())
		assert_vitals(20, 3, kind)
		assert_eq(Engine.get_meta("deaths"), 1, kind)


func test_a_reported_death_is_not_repeated_by_a_door_or_a_load():
	await begin_with(hero(VITALS, LISTS.merged({death_seconds = 0.5})))
	with(me(), {max_hp = 20, hp = 0, flasks = 0})
	var death := WSRF.report_death()
	await ends(WSRF.quick_save())
	await open_scene(MINES)
	await ends(death)
	assert_vitals(20, 3, "after a door")
	await resume()
	assert_vitals(20, 3, "after Continue")
	assert_eq(Engine.get_meta("deaths"), 1)


func test_a_roll_back_refills_to_the_maximum_of_that_moment():
	await begin_with(hero(VITALS, LISTS), {roll_back_on_respawn = true})
	with(me(), {max_hp = 20, hp = 0})
	await ends(WSRF.respawn())
	assert_vitals(10, 3)


func test_only_the_player_who_rests_or_dies_is_refilled():
	await begin_with(hero(VITALS, LISTS), {}, [hero(VITALS, LISTS, [], "Second")])
	for request in [WSRF.rest.bind(named("Camp"), 1), WSRF.respawn.bind(1)]:
		me(0).hp = 2
		me(1).hp = 3
		await ends(request.call())
		assert_eq([me(0).hp, me(1).hp], [2, 10])


func test_parts_objects_and_collections():
	var health := scripted(make("Node", "Health"), "var most := 5\nvar now := 5\nvar air := 1.0")
	var source := """
		class Stats:
			var mana := 4
			var level := 1
		var stats := Stats.new()
		var full := {arrows = 9}
		var ammo := {arrows = 9}
		var bag := {bombs = 2}
		var spells: Array[String] = ["fire"]
	"""
	var entries := [
		"Health:now = Health:most", "Health:air=most / 2.0", "stats", "ammo = full", "bag:bombs"
	]
	var values := {
		persistent_properties = ["Health:most", "stats:level"],
		refilled_properties = entries + ["spells"]
	}
	await begin_with(hero(source, values, [health]))
	for request in [func(): return WSRF.rest(named("Cave")), WSRF.respawn]:
		with(named("Health"), {most = 8, now = 1, air = 0.0})
		with(me().stats, {mana = 0, level = 2})
		me().ammo.arrows = 1
		me().bag.bombs = 0
		me().spells.clear()
		await open_scene(MINES)
		assert_eq([named("Health").now, me().stats.mana, me().bag.bombs], [1, 0, 0])
		await ends(request.call())
		assert_eq([named("Health").now, named("Health").air], [8, 4.0])
		assert_eq([me().stats.mana, me().stats.level, me().bag.bombs], [4, 2, 2])
		assert_eq([me().ammo, Array(me().spells)], [{arrows = 9}, ["fire"]])
		assert_false(is_same(me().ammo, me().full))


func test_a_broken_entry_is_named_and_the_others_still_work():
	var entries := ["mana = 3", "hp = most", "hp =", 'hp = "full"', "Shape: = 1", "flasks"]
	expect_error('lists "mana"')
	await open_scene(forest({}, [hero(VITALS, {refilled_properties = entries})]))
	with(me(), {hp = 4, flasks = 0})
	for entry in entries.slice(1, 5):
		expect_error('has "%s", which fails' % entry)
	await ends(WSRF.rest(named("Camp")))
	assert_eq([me().hp, me().flasks], [4, 3])


func test_only_a_player_can_have_them():
	var wolf := thing("Pup", StateComponent.PRESET_ENEMY)
	wolf.get_node("State").refilled_properties = ["visible"]
	expect_error("only a player is refilled")
	await open_scene(forest({}, [wolf]))


func test_a_policy_carries_them():
	var one := state(StateComponent.PRESET_PLAYER, "one", LISTS)
	var other := StateComponent.new()
	other.set_reset_policy(one.get_reset_policy())
	assert_eq(other.refilled_properties, PackedStringArray(["hp = max_hp", "flasks"]))
	one.free()
	other.free()

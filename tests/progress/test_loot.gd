extends "res://world/base.gd"
## Loot, and the actors inside other actors, exist once whenever the game is left or saved.


func gem_scene() -> String:
	var gem := actor("Gem", PICKUP)
	gem.add_to_group("gem", true)
	return scene(gem)


func bag_scene() -> String:
	var inside := [actor("Lock", SHORTCUT), instance(gem_scene(), "Gem")]
	return scene(actor("Bag", PICKUP, {}, inside))


func drop(path: String, parent: Node = here()) -> Node:
	var loot: Node = load(path).instantiate()
	parent.add_child(loot)
	return loot


func gems() -> Array:
	return get_tree().get_nodes_in_group("gem")


func saved_text() -> String:
	return JSON.stringify(WSRF.build_save_data())


func test_a_taken_key_stays_taken_when_its_broken_pot_returns():
	await play([actor("Pot", PROP, {}, [actor("Key", PICKUP)])])
	await kill("Pot/Key")
	await kill("Pot")
	for visit in 2:
		await leave_and_return()
	await rest()
	assert_eq(names(here("Pot")), ["State"])
	await rest("*", true)
	assert_eq(names(here("Pot")), ["Key", "State"])


func test_a_key_that_is_taken_in_the_frame_of_its_pots_re_creation_stays_taken():
	var setup := {recreate = StateComponent.RECREATE_ALWAYS}
	await play([actor("Pot", PROP, {}, [actor("Key", PICKUP)], setup)])
	var ticket := WSRF.reset_actor(here("Pot"))
	here("Pot/Key").queue_free()
	await ticket.wait()
	assert_eq(names(here("Pot")), ["State"])


func test_actors_inside_loot_exist_once_with_their_state():
	await play([])
	drop(bag_scene())
	await frames(2)
	here("Bag/Lock").health = 1
	for visit in 3:
		await leave_and_return()
	assert_eq([names(here("Bag")), here("Bag/Lock").health], [["Lock", "Gem", "State"], 1])
	await kill("Bag/Gem")
	await save()
	await load_save()
	assert_eq([names(here("Bag")), here("Bag/Lock").health], [["Lock", "State"], 1])
	var seen := ["get_node('Bag').get_child_count()", "get_node('Bag/Lock').health"]
	assert_eq(await after_restart(here().scene_file_path, seen), [2, 1])


func test_taken_loot_leaves_no_records_of_what_was_inside():
	await play([])
	drop(bag_scene())
	await frames(2)
	here("Bag/Lock").health = 1
	await kill("Bag/Gem")
	assert_has(saved_text(), "/Gem")
	await kill("Bag")
	assert_false("~" in saved_text(), saved_text())


func test_loot_of_the_very_frame_is_in_the_save_data():
	var gem := gem_scene()
	await play([])
	drop(gem).position.x = 7
	var data := WSRF.build_save_data()
	await WSRF.new_game().wait()
	assert_eq(gems(), [])
	await WSRF.apply_save_data(data).wait()
	assert_eq(gems().map(func(found): return found.position.x), [7.0])


func test_loot_of_the_frame_in_which_the_level_is_left_is_kept():
	var gem := gem_scene()
	for how in ["at once", "deferred", "unload"]:
		var path := level([])
		await open_scene(path)
		await frames(2)
		var loot: Node = load(gem).instantiate()
		loot.health = 0
		loot.position.x = 7
		if how == "deferred":
			here().add_child.call_deferred(loot)
		else:
			here().add_child(loot)
		if how == "unload":
			WSRF.unload(here())
		await leave()
		await open_scene(path)
		assert_eq(gems().map(func(found): return found.position.x), [7.0], how)


func test_a_level_that_is_restarted_beside_its_old_copy_keeps_everything():
	var gem := gem_scene()
	var path := level(
		[make("WSRFWorld", "World"), make("Node2D", "Ledge"), actor("Gate", SHORTCUT)]
	)
	for is_removed_first in [false, true]:
		var old := drop(path)
		await frames(2)
		if not is_removed_first:
			drop(gem, old.get_node("Ledge"))
			old.get_node("Gate").reparent(old.get_node("Ledge"))
			await frames(2)
		else:
			here().remove_child(old)
		old.queue_free()
		var new := drop(path)
		await frames(3)
		var on_ledge := names(new.get_node("Ledge"))
		on_ledge.sort()
		assert_eq([on_ledge, gems().size()], [["Gate", "Gem"], 1])
		new.free()


func test_loot_whose_parent_was_renamed_comes_back_at_its_place():
	var gem := gem_scene()
	for type in ["Node2D", "actor"]:
		var holder := func(title: String) -> Node:
			var values := {position = Vector2(100, 0), rotation = PI / 2}
			return make(type, title, values) if type == "Node2D" else actor(title, PROP, values)
		var path := level(
			[make("Node2D", "Yard", {position = Vector2(0, 30)}, [holder.call("Old")])]
		)
		await open_scene(path)
		drop(gem, here("Yard/Old")).position.x = 5
		await frames(2)
		var data := WSRF.build_save_data()
		await leave()
		var updated := make(
			"Node2D", "Level", {}, [make("Node2D", "Yard", {}, [holder.call("New")])]
		)
		write_scene(path, updated)
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
		await WSRF.apply_save_data(data).wait()
		await open_scene(path)
		assert_eq(names(here("Yard")), ["New", "Gem"], type)
		assert_near(here("Yard/Gem").global_position.distance_to(Vector2(100, 35)), 0.0, 0.01)


func test_loot_outlasts_its_parent_also_if_its_level_was_freed_in_the_tree():
	var path := level([make("Node2D", "Old")])
	await open_scene(path)
	drop(gem_scene(), here("Old"))
	await frames(2)
	here().queue_free()
	await frames(2)
	write_scene(path, make("Node2D", "Level", {}, [make("Node2D", "New")]))
	ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	await open_scene(path)
	assert_eq(names(here()), ["New", "Gem"])


func test_loot_waits_for_a_room_that_code_adds():
	var room := scene(make("Node2D", "Room"))
	await play([])
	drop(room)
	await frames(2)
	drop(gem_scene(), here("Room"))
	await frames(2)
	await leave_and_return()
	assert_eq(gems(), [])
	drop(room)
	await frames(2)
	assert_eq([names(here("Room")), gems().size()], [["Gem"], 1])

extends "res://world/base.gd"
## What a game can ask about consumed actors, loaded or not.

const LEVEL := "res://made/tagged_level.tscn"
const TAGS := ["Key", "Key.Placed", "Key.Instanced", "Key.Roomed", "Key.Made", "Key.Named", "Old"]
const KEY := """
	var taken := false
	func _init():
		Engine.set_meta("keys_made", Engine.get_meta("keys_made", 0) + 1)
"""

var heard := []


func before_each():
	heard = []
	WSRF.actor_consumed.connect(_hear)


func after_each():
	WSRF.actor_consumed.disconnect(_hear)
	WSRF.bridge = null


func test_each_way_to_be_consumed_gives_the_tag_at_once_and_the_signal_once():
	await play(
		[
			_key("Queued", "Key.A"),
			_key("Freed", "Key.B"),
			_key("Marked", "Key.B"),
			_key("Tested", "key.c.deep", {consumed_when = "taken"}),
			_key("Dead", "Key.D", {dies_when = "taken"}),
			_key("Plain", ""),
			_key("Left", "Key.E"),
			_key("Other", "Keystone"),
		]
	)
	var ids := names(here()).map(id_of)
	assert_eq([WSRF.count_consumed("Key"), WSRF.has_tag("Key")], [0, false])
	here("Queued").queue_free()
	here("Freed").free()
	here("Marked/State").mark_consumed()
	here("Marked/State").mark_consumed()
	here("Tested").taken = true
	here("Dead").taken = true
	here("Plain").queue_free()
	here("Other").queue_free()
	var expected := [true, true, true, true, true, true, false, true]
	for step in [frames.bind(2), rest, leave_and_return, save, load_save, leave, rest]:
		assert_eq(_counts(["Key", "KEY.b", "Key.C", "Key.E", "*"]), [5, 2, 1, 0, 6])
		assert_eq(["Key.C", "Key.E", "Key.A.More"].map(WSRF.has_tag), [true, false, false])
		assert_eq(ids.map(WSRF.is_consumed), expected)
		await step.call()
	ids.remove_at(6)
	ids.sort()
	heard.sort()
	assert_eq(heard, ids)
	await WSRF.new_game().wait()
	assert_eq([WSRF.count_consumed("*"), WSRF.is_consumed(ids[0])], [0, false])
	assert_false(WSRF.is_consumed("no ID"))


func test_an_expression_is_heard_of_unasked():
	await play([_key("Key", "", {consumed_when = "taken"})])
	here("Key").taken = true
	await frames(2)
	assert_eq(heard, [id_of("Key")])


func test_a_load_takes_a_tag_away_and_brings_it_back_with_no_signal():
	await play([_key("Early", "Early"), _key("Late", "Late")])
	var ids := ["Early", "Late"].map(id_of)
	await kill("Early")
	await save()
	await kill("Late")
	await rest("*", true)
	assert_eq(_counts(["Early", "Late"]), [0, 0])
	here("Late/State").mark_consumed()
	await frames(2)
	await load_save()
	await frames(2)
	assert_eq(_counts(["Early", "Late"]), [1, 0])
	assert_eq(heard, [ids[0], ids[1], ids[1]])


func test_a_tag_follows_a_roll_back_and_opens_a_menu_action():
	var action := RestSiteAction.new()
	action.id = "unlock"
	action.required_tags = "Key.Late"
	var site: RestSite = make("RestSite", "RestSite", {roll_back_on_respawn = true})
	site.actions.append(action)
	var fire := make("Node2D", "Fire", {}, [state(SHORTCUT), site])
	fire.add_child(make("Area2D", "Area", {}, [box()]))
	fire.add_child(make("Marker2D", "Point"))
	site.proximity_area = ^"../Area"
	site.respawn_point = ^"../Point"
	site.arrival_point = ^"../Point"
	site.region = "*"
	var hero := actor("Hero", StateComponent.PRESET_PLAYER)
	await play([fire, hero, _key("Early", "Key.Early"), _key("Late", "Key.Late")])
	await kill("Early")
	await WSRF.activate_site(here("Fire")).wait()
	await WSRF.rest(here("Fire")).wait()
	var presenter = (
		script(
			"""
		var model
		func _show_menu(shown):
			model = shown
		func _update_menu(shown):
			model = shown
		"""
		)
		. new()
	)
	WSRF.presenter = presenter
	var is_open := func(model):
		return model.actions.any(func(entry): return entry.id == "unlock" and entry.enabled)
	assert_true(WSRF.open_menu(here("Fire")))
	await frames(2)
	assert_false(is_open.call(presenter.model))
	await kill("Late")
	await frames(1)
	assert_true(is_open.call(presenter.model), "the open menu follows")
	assert_true((await WSRF.respawn().wait()).ok)
	assert_eq(_counts(["Key.Early", "Key.Late"]), [1, 0])
	assert_false(is_open.call(WSRF.get_menu_model(here("Fire"))))
	WSRF.presenter = null


func test_has_tag_knows_added_tags_and_those_of_a_bridge_that_asks_too():
	WSRF.bridge = (
		script(
			"""
			func _get_tags(player):
				return ["Hard.%d" % player] if WSRF.has_tag("Quest") else []
			"""
		)
		. new()
	)
	assert_false(WSRF.has_tag("Hard"))
	WSRF.add_tag("Quest.Forge")
	assert_eq([WSRF.has_tag("Hard.0"), WSRF.has_tag("Hard.1")], [true, false])
	assert_eq([WSRF.has_tag("Hard.1", 1), WSRF.count_consumed("Quest")], [true, 0])
	WSRF.remove_tag("Quest.Forge")


func test_a_forced_reset_reaches_a_level_that_is_not_loaded():
	var titles := ["Crypt", "Forest", "Single"]
	var path := level(
		titles.map(func(title): return _key(title, "Key." + title, {regions = ["Land." + title]}))
	)
	await open_scene(path)
	var ids := titles.map(id_of)
	for title in titles:
		await kill(title)
	await leave()
	await rest("Land")
	assert_eq(WSRF.count_consumed("Key"), 3)
	await rest("Land.Crypt", true)
	await WSRF.reset_actor(ids[2], WSRF.REASON_MANUAL, true).wait()
	var expected := [[0, 1, 0], [false, true, false]]
	var tags := titles.map(func(title): return "Key." + title)
	assert_eq([_counts(tags), ids.map(WSRF.is_consumed)], expected)
	await save()
	assert_eq(await in_new_process("_ask_after_load", [tags, ids]), expected)
	await open_scene(path)
	assert_eq([names(here()), _counts(tags)], [["Crypt", "Single"], expected[0]])


func test_loot_is_counted_after_it_is_freed_and_until_a_forced_reset():
	var prefab := scene(_key("Gem", "Gem", {regions = ["Cave"]}))
	var path := level([])
	await open_scene(path)
	for title in ["Freed", "Hidden", "Red", "Lying"]:
		var gem: Node = load(prefab).instantiate()
		gem.name = title
		gem.position.x = here().get_child_count()
		if title == "Red":
			gem.get_node("State").consumed_tag = "Gem.Red"
		await frames(30)
		here().add_child(gem)
	await frames(2)
	await kill("Freed")
	here("Hidden/State").mark_consumed()
	await leave_and_return()
	assert_eq(_counts(["Gem", "Gem.Red"]), [2, 0])
	await kill("Red")
	await leave()
	await save()
	assert_eq(await in_new_process("_ask_after_load", [["Gem", "Gem.Red"], []]), [[3, 1], []])
	await rest("Cave", true)
	assert_eq(WSRF.count_consumed("Gem"), 0)
	await open_scene(path)
	await frames(2)
	assert_eq([names(here()), WSRF.count_consumed("Gem"), heard.size()], [[], 0, 3])


func test_a_tag_that_code_set_outlasts_a_restart():
	var source := "func _ready():\n\t$State.consumed_tag = 'Key.' + name"
	var prefab := scene(actor("Key", PICKUP, {script = source}, [], {consumed_tag = "Key"}))
	await play([instance(prefab, "Red"), instance(prefab, "Blue")])
	await kill("Red")
	await leave()
	await save()
	var answer = await in_new_process("_ask_after_load", [["Key.Red", "Key.Blue"], []])
	assert_eq(answer, [[1, 0], []])


func test_an_older_save_gets_the_tags_of_todays_scenes():
	for before in ["", "Old"]:
		await in_new_process("_take_all_and_save", [before])
		var found = await in_new_process("_ask_after_update")
		assert_eq(found, [[6, 1, 1, 1, 1, 1, 0], 0, [5, 1, 1, 0, 1, 1, 0]], before)


func _take_all_and_save(tag: String):
	_add_hero()
	ProjectSettings.set_setting("wsrf/travel/threaded_loading", false)
	await open_scene(_write_level(func(_title): return tag))
	await until(func(): return here("Spot/Cell").get_room() != null)
	await frames(2)
	for component in here().find_children("State", "", true, false):
		component.get_parent().queue_free()
	await frames(2)
	assert_eq(WSRF.count_consumed("Old"), 6 if tag else 0)
	await leave()
	# A save of the first release has no regions in its records.
	var data: Dictionary = WSRF.build_save_data()
	write_file("user://data.json", JSON.stringify(data).replace('"consumed_in"', '"unknown"'))


func _ask_after_update() -> Array:
	_write_level(func(title): return "Key." + title)
	Engine.set_meta("keys_made", 0)
	_add_hero()
	var data = JSON.parse_string(FileAccess.get_file_as_string("user://data.json"))
	assert_true((await WSRF.apply_save_data(data).wait()).ok)
	assert_ne(here().scene_file_path, LEVEL)
	var found := [_counts(TAGS), Engine.get_meta("keys_made")]
	await rest("Crypt", true)
	return found + [_counts(TAGS)]


## The level has a key of each origin. `tag_of` gives each key its tag.
func _write_level(tag_of: Callable) -> String:
	var key := func(title): return _key(title, tag_of.call(title), {stable_id = title.to_lower()})
	var file := func(root): return write_scene("res://made/tagged_%s.tscn" % root.name, root)
	var room = file.call(make("Node2D", "Room", {}, [key.call("Roomed")]))
	var source := """
		const NAMED = preload("%s")
		func _ready():
			add_child(load("%s").instantiate())
			var named = NAMED.instantiate()
			WSRF.assign_id(named, "vault")
			add_child(named)
	"""
	var children := [
		key.call("Placed"),
		instance(file.call(key.call("Instanced")), "Copy"),
		make("Node2D", "Spot", {}, [make("WSRFStreamCell", "Cell", {scene_path = room})]),
	]
	var tiles := TileSetScenesCollectionSource.new()
	var tile := tiles.create_scene_tile(load(file.call(key.call("Painted"))))
	var layer: TileMapLayer = make("TileMapLayer", "Layer", {tile_set = TileSet.new()})
	layer.set_cell(Vector2i(3, 2), layer.tile_set.add_source(tiles), Vector2i.ZERO, tile)
	children.append(layer)
	children[2].add_child(make("WSRFRegion", "Region", {regions = ["Crypt"]}))
	source %= [file.call(key.call("Named")), file.call(key.call("Made"))]
	return write_scene(LEVEL, make("Node2D", "Level", {script = source}, children))


## The player lives outside the level, so that a load does not lead back there.
func _add_hero() -> void:
	var hero := make("Node2D", "Hero")
	get_tree().root.add_child(hero)
	WSRF.set_player(hero)


func _ask_after_load(tags: Array, ids: Array) -> Array:
	await load_save()
	return [_counts(tags), ids.map(WSRF.is_consumed)]


func _counts(tags: Array) -> Array:
	return tags.map(WSRF.count_consumed)


func _key(title: String, tag: String, setup := {}) -> Node:
	return actor(title, PICKUP, {script = KEY}, [], setup.merged({consumed_tag = tag}))


func _hear(id: String) -> void:
	heard.append(id)

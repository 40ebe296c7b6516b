extends "game.gd"
## Planted faults, through the command line.
# needs: editor-code

const ENEMY := StateComponent.PRESET_ENEMY
const SHORTCUT := StateComponent.PRESET_PERMANENT_SHORTCUT


func after_each():
	pass


## All these are sound, though they roll, wander, wait and print errors.
func sound_things():
	var wanders = """
	var mood := randi() % 2
	func _ready():
		push_error("I always say this")
	func _physics_process(_delta):
		position.y += randf_range(-1, 1)
		modulate.a = 0.5 if randf() < 0.01 else 1.0
	"""
	var exits = SWITCH + "\tget_tree().call('reload_' + 'current_scene')"
	return [
		thing("Bat", FOE + wanders, ENEMY),
		another("Bat", "Bat2"),
		thing("Boss", FOE, StateComponent.PRESET_BOSS),
		thing("Coin", PICKUP % "coins", StateComponent.PRESET_UNIQUE_PICKUP),
		thing("Lever", SWITCH + "\t$Look.rotation = 1.0", SHORTCUT),
		thing("Exit", exits.replace(".call(", ".call_deferred(")),
	]


func faulty_things():
	var stats = script("stats", "extends Resource\n@export var armor := 5").new()
	var knight = FOE.replace("hp -= amount", "stats.armor -= 1") + "@export var stats: Resource"
	script("knight", knight)
	var shared = make("CharacterBody2D", "Knight", [state({behavior_preset = ENEMY})])
	shared.set_script(load(game + "knight.gd"))
	shared.stats = stats
	scene("knight", shared)
	var burns = "await get_tree().create_timer(1.0).timeout\n\t\thp -= amount"
	var keeps = {recreate = StateComponent.RECREATE_ONLY_IF_FREED}
	var vault = SWITCH + "\t$Shape.shape.size = Vector2(20, 20)"
	thing("Shard", "extends StaticBody2D").free()
	var shatters = "add_sibling(load('%sshard.tscn').instantiate())\n\t\t\tqueue_free()" % game
	var rolls = """
	extends StaticBody2D
	var loot := 0
	func _ready():
		get_parent().ready.connect(_on_level_ready)
	func _on_level_ready():
		loot = randi()
	"""
	return [
		another("Knight", "Knight"),
		thing("Imp", FOE.replace("hp -= amount", burns), ENEMY, keeps),
		thing("Corpse", FOE.replace("queue_free()", "rotation = 1.5"), ENEMY),
		thing("Vault", vault, SHORTCUT),
		thing("Wolf", FOE.replace("hp -=", "calm -=") + "static var calm := 5", ENEMY),
		thing("Key", PICKUP % "keys", StateComponent.PRESET_UNIQUE_PICKUP),
		thing("Gem", PICKUP % "coins"),
		thing("Rat", FOE),
		thing("Gate", SWITCH + "\t$Look.hide()"),
		thing("Pot", FOE.replace("queue_free()", shatters), StateComponent.PRESET_BREAKABLE_PROP),
		thing("Chest", rolls, SHORTCUT),
	]


func test_each_planted_fault_is_found_and_its_fix_makes_it_go():
	level("crypt", [hero(), bonfire()] + sound_things() + faulty_things())
	var found = await playtest(["--fix"], 1)
	var fixes := {}
	for finding in found:
		fixes[finding] = found[finding].get("fix")
	var wanted := {
		"differs_after_reset Imp": "Re-create It",
		"differs_after_reset Knight": "Make It Local",
		"differs_after_reset Wolf": "List It",
		"differs_after_return Corpse": "Use hp <= 0",
		"differs_after_return Hero": "List It",
		"differs_after_return Vault": "Make It Local",
		"rolled_value Chest": "List It",
		"unmarked_change .": "Add Runtime Actor",
		"unmarked_change Gate": "Add Permanent Shortcut",
		"unmarked_change Gem": "Add Unique Pickup",
		"unmarked_change Rat": "Add Enemy",
	}
	if not assert_eq(fixes, wanted, str(found)):
		return
	assert_has(found["differs_after_reset Knight"].message, "stats:armor is 4, not 5")
	assert_has(found["differs_after_reset Knight"].message, "all instances share")
	assert_has(found["differs_after_reset Imp"].message, "Some seconds after a death")
	assert_has(found["differs_after_return Hero"].message, "keys is 0, not 1")
	assert_eq(found["unmarked_change ."].scene, game + "shard.tscn")
	assert_eq(await playtest([], 0), {})


func test_a_stuck_player_and_an_error_of_the_loop_are_found_under_a_main_scene():
	var main = """
	extends Node2D
	var is_over := false
	func _ready():
		WSRF.player_died.connect(set.bind("is_over", true).unbind(1))
		add_child(load("%scave.tscn").instantiate())
	"""
	var cave = """
	extends Node2D
	func _ready():
		WSRF.rest_completed.connect(_count.unbind(1))
	func _count():
		$Missing.hide()
	"""
	level("cave", [make("WSRFWorld", "World"), bonfire(), thing("Bat", FOE, ENEMY)], cave)
	level("main", [hero()], main % game)
	var found = await playtest([], 1)
	if assert_eq(found.keys(), ["player_stuck Hero", "script_error ."], str(found)):
		assert_eq(found["player_stuck Hero"].scene, game + "main.tscn")
		assert_has(found["player_stuck Hero"].message, "ui_left")
		assert_has(found["player_stuck Hero"].message, "is_over is true")
		assert_has(found["script_error ."].message, "After a rest")
		assert_has(found["script_error ."].message, "cave.gd:")


func test_deaths_that_never_reach_the_loop_are_found():
	var pit = SWITCH.replace("entered)", "entered, CONNECT_DEFERRED)")
	var lava = thing("Lava", pit + "\tget_tree().reload_current_scene()")
	level("yard", [hero({dies_when = ""}), lava])
	var found = await playtest(["--fix"], 1)
	if assert_eq(found.keys(), ["differs_after_reset Hero", "player_stuck Hero"]):
		assert_has(found["differs_after_reset Hero"].message, "the game changed the scene itself")
	assert_has(FileAccess.get_file_as_string(game + "hero.tscn"), 'dies_when = "health <= 0"')


func test_a_player_that_an_autoload_lends_to_each_level_gets_a_bridge():
	var manager = """
	extends Node
	var player = load("%shero.tscn").instantiate()
	func load_level(path: String, _door: String):
		if player.get_parent():
			player.get_parent().remove_child(player)
		get_tree().change_scene_to_file(path)
		await get_tree().scene_changed
	"""
	hero().free()
	var borrows = "extends Node2D\nfunc _ready():\n\tadd_child(get_node('/root/Levels').player)"
	level("yard", [bonfire()], borrows)
	var project := FileAccess.get_file_as_string("res://project.godot")
	var line := '[autoload]\nLevels="*%s"' % script("levels", manager % game).resource_path
	write_file("res://project.godot", project.replace("[autoload]", line))
	var found = await playtest(["--fix"], 1)
	assert_eq(found.get("script_error .", {}).get("fix"), "Use Levels")
	assert_eq(await playtest([], 0), {})
	write_file("res://project.godot", project)

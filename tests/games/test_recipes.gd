extends "base.gd"
## Runs the code of each recipe as docs/existing-games.md prints it, and checks what the page says.

const COINS := {persistent_properties = ["coins"]}


func test_a_score_on_the_player_outlasts_a_death_and_reaches_the_hud():
	var values = COINS.merged({after_restore = ['emit_signal("coin_collected", coins)']})
	var player = hero({script = recipe("A score or an inventory")}, values)
	var hud = make("Label", "Hud")
	hud.set_script(script("hud", "extends Label\nfunc show_total(total): text = str(total)"))
	player.coin_collected.connect(hud.show_total, CONNECT_PERSIST)
	await open_scene(level("Yard", [player, hud, site()]))
	scene.get_node("Hero").collect_coin()
	await succeed(WSRF.activate_site(scene.get_node("Site")))
	await succeed(WSRF.respawn())
	assert_eq(scene.get_node("Hero").coins, 1)
	await forget_everything()
	await succeed(WSRF.quick_load())
	assert_eq([scene.get_node("Hero").coins, scene.get_node("Hud").text], [1, "1"])


func test_a_score_on_the_hud_in_an_autoload_or_in_a_resource_is_saved():
	var bag = script("bag", "extends Resource\n@export var items := []").new()
	ResourceSaver.save(bag, folder + "bag.tres")
	bag.take_over_path(folder + "bag.tres")
	var holder = script("hero", "extends CharacterBody2D\n@export var inventory: Resource")
	var kept = {persistent_properties = ["inventory:items"]}
	var counter = make("Label", "Counter", [state(StateComponent.PRESET_PERMANENT_SHORTCUT)])
	var wallet = make(
		"Node", "Wallet", [], {script = script("wallet", "extends Node\nvar gold = 0")}
	)
	add_global(wallet)
	ProjectSettings.set_setting("autoload/Wallet", "*" + folder + "wallet.gd")
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray(["Wallet"]))
	await open_scene(
		level("Yard", [hero({script = holder, inventory = bag}, kept), counter, site()])
	)
	bag.items.append("key")
	wallet.gold = 7
	scene.get_node("Counter").text = "3"
	await succeed(WSRF.rest(scene.get_node("Site")))
	await succeed(WSRF.respawn())
	assert_eq([bag.items, wallet.gold, scene.get_node("Counter").text], [["key"], 7, "3"])
	await forget_everything()
	bag.items = []
	assert_eq(wallet.gold, 0)
	await succeed(WSRF.quick_load())
	assert_eq([bag.items, wallet.gold, scene.get_node("Counter").text], [["key"], 7, "3"])


func test_an_own_scene_manager_changes_the_level_and_keeps_its_player():
	var source = """
		extends Node
		var loads := 0
		@onready var player = $Hero
		func load_level(path):
			get_tree().paused = true
			await get_tree().create_timer(0.1).timeout
			player.reparent(self)
			get_tree().change_scene_to_file(path)
			await get_tree().scene_changed
			player.reparent(get_tree().current_scene)
			get_tree().paused = false
			loads += 1
		"""
	var manager = add_global(make("Node", "LevelManager", [hero()], {script = script("m", source)}))
	WSRF.bridge = recipe("Your own scene manager").new()
	await manager.load_level(level("Yard", [site(), actor("Rat", StateComponent.PRESET_ENEMY)]))
	await succeed(WSRF.activate_site(scene.get_node("Site")))
	scene.get_node("Rat").free()
	await manager.load_level(level("Cave", []))
	await succeed(WSRF.respawn())
	assert_eq([manager.loads, scene.name, scene.has_node("Rat")], [3, &"Yard", true])
	assert_eq([manager.player.get_parent(), manager.player.position], [scene, Vector2(500, 0)])


func test_an_own_save_file_holds_the_world():
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	WSRF.bridge = recipe("Your own save file").new()
	WSRF.bridge.deaths = 4
	await open_scene(level("Yard", [hero(), site(), actor("Ogre", StateComponent.PRESET_BOSS)]))
	scene.get_node("Ogre").free()
	await succeed(WSRF.rest(scene.get_node("Site")))
	assert_false(WSRF.has_save())
	await forget_everything()
	WSRF.bridge.deaths = 0
	await WSRF.bridge.continue_game()
	assert_eq([WSRF.bridge.deaths, scene.name, scene.has_node("Ogre")], [4, &"Yard", false])
	assert_eq(scene.get_node("Hero").position, Vector2(500, 0))


func test_enemies_return_on_entering_a_room():
	var values = {script = recipe("Enemies that return"), position = Vector2(200, 0)}
	var crypt = [
		actor("Rat", StateComponent.PRESET_ENEMY), actor("Ogre", StateComponent.PRESET_BOSS)
	]
	var path = level(
		"Castle",
		[
			hero(),
			make("Area2D", "Entrance", [shape()], values),
			make("WSRFRegion", "Crypt", crypt, {regions = ["Castle.Crypt"]}),
			actor("Guard", StateComponent.PRESET_ENEMY),
			actor("Bat", StateComponent.PRESET_ENEMY, {memory = StateComponent.MEMORY_NOTHING}),
		]
	)
	await open_scene(path)
	var enemies = ["Crypt/Rat", "Crypt/Ogre", "Guard", "Bat"]
	for enemy in enemies:
		scene.get_node(enemy).free()
	scene.get_node("Hero").position = Vector2(200, 0)
	await physics_frames(5)
	assert_eq(enemies.map(scene.has_node), [true, false, false, false])
	await open_scene(path)
	assert_eq(enemies.map(scene.has_node), [true, false, false, true])


func test_spikes_only_put_the_player_back():
	var ledge = make("Marker2D", "Ledge", [], {position = Vector2(90, -40)})
	var values = {script = recipe("Spikes"), position = Vector2(200, 0), safe_ground = ledge}
	var spikes = make("Area2D", "Spikes", [shape()], values)
	await open_scene(
		level("Pit", [hero(), ledge, spikes, actor("Rat", StateComponent.PRESET_ENEMY)])
	)
	scene.get_node("Rat").free()
	var player = scene.get_node("Hero")
	for _fall in 2:
		player.position = Vector2(200, 0)
		player.velocity = Vector2(0, 900)
		await physics_frames(5)
		assert_eq([player.position, player.velocity], [Vector2(90, -40), Vector2.ZERO])
	assert_false(scene.has_node("Rat"))


func recipe(heading):
	return script(heading.to_snake_case(), _code(heading))


func _code(heading):
	var page = OS.get_environment("WSRF_REPO").path_join("docs/existing-games.md")
	var section = FileAccess.get_file_as_string(page).get_slice("\n## " + heading, 1)
	return section.get_slice("```gdscript\n", 1).get_slice("```", 0)

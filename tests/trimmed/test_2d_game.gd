extends "res://menu/fixture.gd"
## The whole loop of a 2D game. With `--on no-3d` it runs in an engine without 3D, XR, navigation
## and the advanced controls, so it must name none of their classes.

const VALLEY := "res://made/valley.tscn"
const CAVE := "res://made/cave.tscn"
const TITLE := "res://made/title.tscn"
const HERO := """
	extends CharacterBody2D
	var health := 10
	var coins := 0
	func _physics_process(_delta):
		velocity.y += 10
		move_and_slide()
"""
const FOE := """
	extends RigidBody2D
	var health := 3
"""


func part(type: String, title: String, values := {}, children := []) -> Node:
	var node: Node = ClassDB.instantiate(type)
	node.name = title
	for property in values:
		node.set(property, values[property])
	for child in children:
		node.add_child(child)
	return node


func state(id: String, preset: int, values := {}) -> Node:
	return part(
		"StateComponent", "State", {behavior_preset = preset, stable_id = id}.merged(values)
	)


func foe(title: String, x: float, preset: int) -> Node:
	var values := {script = write_script("res://made/foe.gd", FOE), position = Vector2(x, -8)}
	var parts := [state(title, preset)]
	for type in ["AnimatedSprite2D", "AnimationPlayer", "CPUParticles2D", "RayCast2D", "Timer"]:
		parts.append(part(type, type))
	return with_shape(part("RigidBody2D", title, values, parts))


func trigger(title: String, x: float, node: Node) -> Node:
	return with_shape(part("Area2D", title, {position = Vector2(x, -8)}, [node]))


func write_level(path: String, site: String, parts: Array):
	var ground := with_shape(part("StaticBody2D", "Ground"))
	ground.get_child(0).shape = WorldBoundaryShape2D.new()
	var bonfire: Node = load(SITE_2D).instantiate()
	bonfire.name = site
	bonfire.position.x = 200
	var hero: Node = load("res://made/hero.tscn").instantiate()
	hero.position = Vector2(0, -8)
	write_scene(path, part("Node2D", "Level", {}, [ground, bonfire, hero] + parts))


func write_game():
	var lists := {refilled_properties = ["health"], dropped_properties = ["coins"]}
	var parts := [state("Hero", StateComponent.PRESET_PLAYER, lists), part("Camera2D", "Camera")]
	var script := write_script("res://made/hero.gd", HERO)
	var hero := with_shape(part("CharacterBody2D", "Hero", {script = script}, parts))
	write_scene("res://made/hero.tscn", hero)
	var entrance := part("Marker2D", "Entrance", {position = Vector2(-200, -8)})
	entrance.add_child(part("WSRFSpawnPoint", "Point", {spawn_id = "entrance"}))
	write_level(CAVE, "Pool", [entrance])
	var door := part("WSRFDoor", "Door", {scene_path = CAVE, spawn_point = "entrance"})
	parts = [
		foe("Rat", -300, StateComponent.PRESET_ENEMY),
		foe("Bat", -400, StateComponent.PRESET_ENEMY),
		foe("Boss", -500, StateComponent.PRESET_BOSS),
		trigger("Spikes", 600, part("WSRFHazard", "Hazard")),
		trigger("Gate", 900, door),
	]
	write_level(VALLEY, "Camp", parts)
	var menu: Node = load("res://addons/wsrf/scenes/title_menu.tscn").instantiate()
	write_scene(TITLE, part("Control", "Title", {}, [menu]))


func go(x: float):
	WSRF.get_player().position = Vector2(x, -8)
	await physics_frames(15)
	await settle()


func find(path: String) -> Node:
	return get_tree().current_scene.get_node_or_null(path)


func foes() -> Array:
	return ["Rat", "Bat", "Boss"].filter(find)


func test_the_whole_loop():
	write_game()
	ProjectSettings.set_setting("wsrf/save/screenshots", true)
	assert_true((await WSRF.start_game("slot_1", VALLEY).wait()).ok)
	await go(200)
	await key(KEY_E)
	assert_has(on_screen(), "Camp activated")

	find("Rat").queue_free()
	find("Boss").queue_free()
	find("Bat").health = 1
	WSRF.get_player().health = 2
	await key(KEY_E)
	assert_eq(focused(), "Rest")
	await key(KEY_ENTER)
	assert_eq([foes(), find("Bat").health, WSRF.get_player().health], [["Rat", "Bat"], 3, 10])

	find("Rat").queue_free()
	WSRF.get_player().coins = 7
	await go(400)
	await go(600)
	assert_eq([WSRF.deaths, foes(), WSRF.get_player().coins], [1, ["Rat", "Bat"], 0])
	assert_near(WSRF.get_player().position.x, 200, 50)
	await go(400)
	assert_eq(WSRF.get_player().coins, 7, "the drop lay on the last safe ground")

	await go(900)
	assert_eq(get_tree().current_scene.scene_file_path, CAVE)
	await go(200)
	for code in [KEY_E, KEY_E, KEY_DOWN, KEY_ENTER, KEY_ENTER]:
		await key(code)
	assert_has(done, "travel")
	assert_eq([get_tree().current_scene.scene_file_path, foes()], [VALLEY, ["Rat", "Bat"]])

	assert_true((await WSRF.quick_save().wait()).ok)
	assert_eq(logged("print"), [])
	assert_eq(await in_new_process("continue_from_the_title"), [["Rat", "Bat"], 7, 1, 2])


func continue_from_the_title() -> Array:
	await open_scene(TITLE)
	await settle()
	assert_eq(focused(), "Continue")
	await key(KEY_ENTER)
	var is_lit := func(site): return WSRF.get_site_state(site.id) == RestSite.STATE_ACTIVATED
	return [foes(), WSRF.get_player().coins, WSRF.deaths, WSRF.get_sites().filter(is_lit).size()]


func test_all_that_a_2d_game_can_use_loads():
	var folders := ["res://addons/wsrf/ui/", "res://addons/wsrf/scenes/"]
	while folders:
		var folder: String = folders.pop_back()
		for file in ResourceLoader.list_directory(folder):
			if file.ends_with("/"):
				folders.append(folder + file)
			elif not file.ends_with("_3d.tscn"):
				var loaded := load(folder + file)
				assert_ne(loaded, null, file)
				if loaded is PackedScene:
					loaded.instantiate().free()


func test_a_class_exists_where_its_base_does():
	assert_eq(ClassDB.class_exists("WSRFThumbnailView3D"), ClassDB.class_exists("Marker3D"))
	assert_true(ClassDB.class_exists("WSRFThumbnailView2D"))


## This guards the library in a complete engine too. A call of a 3D method is an error here.
func test_the_library_asks_for_no_3d():
	# needs: debug-library
	OS.set_environment("WSRF_LACKING", "3d")
	assert_eq(await in_new_process("play_without_3d"), false)
	OS.unset_environment("WSRF_LACKING")


func play_without_3d() -> bool:
	await before_each()
	await test_the_whole_loop()
	return ClassDB.class_exists("WSRFThumbnailView3D")

extends "slots_test.gd"
## A scene manager in a main scene shows the title screen and the levels under itself.


func test_the_main_scene_stays_through_a_whole_game():
	holding = Holding.MAIN_SCENE
	await make_game()
	var main_scene := await open_scene(main(FOREST))
	var change := func(path):
		await frames(3)
		main_scene.level.free()
		main_scene.level = load(path).instantiate()
		main_scene.get_node("Levels").add_child(main_scene.level)
	use_bridge({_change_world = change})
	ProjectSettings.set_setting("wsrf/game/first_scene", FOREST)
	for _twice in 2:
		await ends(WSRF.end_game())
		assert_eq([scene(), main_scene.level.name], [main_scene, &"Title"])
	await ends(WSRF.start_game("1"))
	named("Boss").free()
	named("Player").coins = 7
	Story.has_met = true
	await light("Camp")
	await ends(WSRF.end_game())
	assert_eq([named("Player").coins, Story.has_met], [0, false])
	assert_eq([await coins_in(""), named("Boss"), named("Guard").is_friend], [7, null, true])
	assert_stands(named("Player"), 11)
	await ends(WSRF.new_game_plus())
	assert_eq([scene(), named("Player").coins, named("Guard").health], [main_scene, 7, 20])
	assert_stands(named("Player"), 0)

extends "flight.gd"
## A save that is made while no level is there leads back to where the player last was.

var _title: String


func before_each():
	super()
	_title = scene(make("Control", "Title"))


func continue_from_title() -> Array:
	await open_scene(_title)
	await load_save()
	return [here().scene_file_path, WSRF.get_player().position.x]


func test_a_save_between_two_scenes():
	for type in ["Node2D", "Node3D"]:
		var path := level([hero(type)])
		await open_scene(path)
		here("Player").position.x = 70
		get_tree().change_scene_to_file(_title)
		await save()
		assert_eq(await continue_from_title(), [path, 70.0])


func test_a_save_on_the_title_screen_resumes_in_the_last_level():
	ProjectSettings.set_setting("wsrf/save/resume_in_place", true)
	await play([hero(), fire()])
	await light()
	var walker := make("Node2D", "Player")
	walker.add_to_group("player", true)
	var path := level([walker])
	await open_scene(path)
	here("Player").position.x = 70
	await open_scene(_title)
	await save()
	assert_eq(await continue_from_title(), [path, 70.0])


func test_the_title_is_no_place_for_a_player_that_outlasts_the_levels():
	var player := hero()
	var keeper := Node.new()
	keeper.add_child(player)
	get_tree().root.add_child(keeper)
	var path := level([])
	await open_scene(path)
	player.position.x = 70
	await open_scene(_title)
	player.position.x = 0
	await save()
	assert_eq(await continue_from_title(), [path, 70.0])
	keeper.free()


func test_a_main_scene_between_two_levels_is_no_place():
	var room := level([make("WSRFWorld", "World")])
	var main := level([hero(), instance(room, "Room")])
	await open_scene(main)
	here("Player").position.x = 70
	here("Room").free()
	here("Player").position.x = 0
	await save()
	assert_eq(await continue_from_title(), [main, 70.0])


func test_a_level_that_makes_way_by_hand_is_found_again():
	var path := level([hero(), fire()])
	var old := await open_scene(path)
	await light()
	var saving := WSRF.quick_save()
	old.queue_free()
	var next: Node = load(_title).instantiate()
	get_tree().root.add_child(next)
	get_tree().current_scene = next
	await saving.wait()
	await load_save()
	assert_eq(here().scene_file_path, path)


func test_a_load_that_opens_no_level_says_so():
	await play([hero()])
	await WSRF.new_game().wait()
	await open_scene(_title)
	await save()
	var result: WSRFResult = await WSRF.quick_load().wait()
	assert_eq(result.status, WSRFResult.STATUS_SUCCEEDED_WITH_WARNINGS)
	assert_has(result.warnings[0], "no level was opened")

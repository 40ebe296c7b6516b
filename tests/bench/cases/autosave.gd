extends "../case.gd"
## The hitch of an autosave in a usual level. `cargo xtask bench` gives this case a display.

const GROUPS := {
	Enemies = ["enemy", 900],
	Pickups = ["pickup", 80],
	Gates = ["gate", 20],
	Players = ["player", 1],
}

var _draw_began := 0
var _last_draw := 0


func run() -> void:
	require(DisplayServer.get_name() != "headless", "there is a display")
	RenderingServer.frame_pre_draw.connect(func(): _draw_began = Clock.ticks())
	RenderingServer.frame_post_draw.connect(func(): _last_draw = Clock.ticks() - _draw_began)
	await _play(Levels.make(GROUPS, false))
	var manual: float = range(rounds * 2).map(func(_round): return _time_by_hand()).min()

	ProjectSettings.set_setting("wsrf/save/autosave", WSRF.AUTOSAVE_CONSUMED)
	await _play(Levels.make(GROUPS, true, StateComponent.MEMORY_DESTROYED))
	var plain := await _longest_frame()
	ProjectSettings.set_setting("wsrf/save/screenshots", true)
	compare("longest frame of an autosave / the manual's save", await _longest_frame(), manual, 0.1)
	compare("the same without a screenshot", plain, manual)
	require(WSRF.list_saves()[0].get_screenshot() != null, "the save has a screenshot")
	await finish(WSRF.quick_load())
	require(enemies().size() == 855, "the save holds the kills")


func _play(level: PackedScene) -> void:
	await start_fighting(level)
	var camera := Camera3D.new()
	camera.far = 40
	get_tree().current_scene.add_child(camera)
	camera.look_at_from_position(Vector3(40, 8, 40), Vector3(40, 0, 20))
	for gate in get_tree().current_scene.get_node("Gates").get_children().slice(0, 5):
		gate.open()
	await frames(2)


func _time_by_hand() -> float:
	var since := Clock.ticks()
	save_by_hand()
	return (Clock.ticks() - since) / 1000.0


## The most that an autosave adds to a frame. The longest of many frames catches every chance delay,
## so this case takes the best round, for the rival too.
func _longest_frame() -> float:
	run_physics(false)
	var longest := []
	for _round in rounds + 1:
		printraw("\r")
		var times := await _frames_of_autosave()
		longest.append(times.max() - median(times))
	run_physics(true)
	return longest.slice(1).min()


## The time of each frame, from taking a pickup until it is saved. A frame's own drawing is left
## out, since a virtual display does it in software. Any drawing before that one counts in full.
func _frames_of_autosave() -> Array:
	# While the last save's mark shows, an autosave would take no new picture.
	for mark in get_tree().root.find_children("SavingMark", "", true, false):
		mark.hide()
	await frames(1)
	var results := []
	WSRF.save_completed.connect(func(result): results.append(result), CONNECT_ONE_SHOT)
	get_tree().current_scene.get_node("Pickups").get_child(0).queue_free()
	var times := []
	while results.is_empty():
		var since := Clock.ticks()
		await frames(1)
		times.append((Clock.ticks() - since - _last_draw) / 1000.0)
	require(results[0].ok, "the autosave works")
	return times

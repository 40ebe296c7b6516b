extends "game.gd"
## What is on screen while a world loads: `wsrf/ui/loading_scene`, or the game's own screen.

const SCREEN := """
	extends %s
	var ratios := []
	func show_progress(ratio):
		ratios.append(ratio)
	"""


func before_each():
	mines({}, [player()])
	await open_forest()
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.05)
	ProjectSettings.set_setting("wsrf/travel/threaded_loading", false)


func part(node_name: String) -> Node:
	return get_tree().root.get_node("WSRFPresenter").find_child(node_name, true, false)


func darkness() -> float:
	var curtain: ColorRect = part("Curtain")
	return curtain.color.a * curtain.self_modulate.a if curtain.visible else 0.0


func use_loading_scene(type: String):
	var root: Node = with(ClassDB.instantiate(type), {name = "Screen"})
	root.set_script(write_script("res://made/%s.gd" % type, SCREEN % type))
	var path := write_scene("res://made/%s.tscn" % type, root)
	ProjectSettings.set_setting("wsrf/ui/loading_scene", path)


## Changes the world through a scene manager that first does `meanwhile`.
func change_world(meanwhile: Callable):
	var change := func(path):
		await meanwhile.call()
		get_tree().change_scene_to_file(path)
		await get_tree().scene_changed
	use_bridge({_change_world = change})
	await ends(WSRF.go_to(MINES if scene().name == &"Forest" else FOREST))


func test_a_long_change_shows_the_loading_scene_above_the_fade():
	use_loading_scene("Control")
	var watch := func():
		await frames(2)
		assert_eq(part("Screen"), null, "not at once")
		await until(func(): return part("Screen") != null)
		await frames(20)
		assert_true(part("Screen").is_visible_in_tree() and not part("Progress").visible)
		assert_true(part("Screen").is_greater_than(part("Curtain")))
		assert_eq([darkness(), part("Screen").ratios.size() > 10], [1.0, true])
	await change_world(watch)
	await frames(2)
	assert_eq(part("Screen"), null)


func test_it_needs_no_fade_and_may_be_a_canvas_layer():
	use_loading_scene("CanvasLayer")
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.0)
	var watch := func():
		await until(func(): return part("Screen") != null)
		assert_true(part("Screen").layer > 100)
	await change_world(watch)
	await frames(2)
	assert_eq(part("Screen"), null)


func test_a_quick_change_shows_none():
	use_loading_scene("Control")
	get_tree().node_added.connect(func(node): heard.append(node.name))
	await ends(WSRF.go_to(MINES))
	await frames(40)
	assert_false(&"Screen" in heard)


func test_without_one_the_fade_has_its_bar():
	await change_world(func(): await until(part("Progress").is_visible_in_tree))
	assert_false(part("Progress").visible)


func test_the_fade_makes_way_for_the_games_own_loading_scene():
	var own := write_scene("res://made/own.tscn", Label.new())
	get_tree().scene_changed.connect(func(): heard.append([scene().scene_file_path, darkness()]))
	var show_own := func():
		assert_eq(darkness(), 1.0)
		await open_scene(own)
		assert_eq(darkness(), 0.0)
	await change_world(show_own)
	assert_eq(heard, [[own, 0.0], [MINES, 1.0]], "the level comes in in the dark")


func test_the_fade_makes_way_for_the_games_own_overlay_but_not_for_a_toast():
	var toast := Label.new()
	var overlay := ColorRect.new()
	overlay.set_anchors_preset(Control.PRESET_FULL_RECT)
	overlay.hide()
	add_child(overlay)
	var show_own := func():
		add_child(toast)
		await frames(2)
		assert_eq(darkness(), 1.0)
		overlay.show()
		await frames(2)
		assert_eq(darkness(), 0.0)
	await change_world(show_own)
	assert_eq(part("Curtain").self_modulate.a, 1.0)

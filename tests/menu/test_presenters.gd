extends "res://menu/fixture.gd"
## Replacing the default menu, whole or in part.

const SIGNPOST := "res://menu/signpost.gd"
const OWN_PAGE := """
	extends VBoxContainer
	signal action_chosen(id)
	signal destination_chosen(id)

	func show_model(model):
		for child in get_children():
			child.free()
		var travels = name == "travel"
		for item in model.destinations if travels else model.actions:
			var button = Button.new()
			button.text = "Own " + (item.display_name if travels else item.label)
			button.pressed.connect((destination_chosen if travels else action_chosen).emit.bind(item.id))
			add_child(button)
"""
const OWN_LABEL := """
	extends Label

	func show_text(message):
		text = "Own " + message

	func show_site(site):
		text = "Own prompt at " + site.get_title()
"""


func swap(kind: String, root: Control, source: String):
	root.name = kind
	root.set_script(write_script(new_path(kind + ".gd"), source.lstrip("\n")))
	var path := write_scene(new_path(kind + ".tscn"), root)
	ProjectSettings.set_setting("wsrf/ui/%s_scene" % kind, path)


func test_a_presenter_with_no_control_drives_the_whole_flow():
	var post = load(SIGNPOST).new()
	get_tree().root.add_child(post)
	WSRF.presenter = post
	await open_camp()
	await walk_to(Vector2(1000, 0))
	assert_eq(post.sign_text.text, "Tower")
	await key(KEY_E)
	await walk_to(Vector2.ZERO)
	await key(KEY_E)
	assert_eq(
		post.told, ["Tower discovered", "Tower activated", "Camp discovered", "Camp activated"]
	)
	await key(KEY_E)
	assert_eq(post.lines.text, "Rest, Fast Travel, Leave")
	WSRF.reset_started.connect(func(_request): post.fades.append("reset"))
	await key(KEY_1)
	assert_eq(post.fades, ["darkening", "dark", "reset", "light"])
	await key(KEY_E)
	await key(KEY_2)
	assert_eq(post.lines.text, "Tower")
	await key(KEY_1)
	assert_eq([player.position, post.lines.text], [Vector2(1000, 0), ""])
	await physics_frames(4)
	await key(KEY_E)
	assert_true(WSRF.is_menu_open())
	await key(KEY_3)
	assert_false(WSRF.is_menu_open())
	assert_eq(get_tree().root.find_children("*", "Control", true, false), [])


func test_the_setting_names_a_presenter_and_a_wrong_one_is_reported():
	ProjectSettings.set_setting("wsrf/ui/presenter", SIGNPOST)
	await open_lit_camp()
	assert_true(WSRF.open_menu(camp))
	assert_eq(get_tree().root.get_node("WSRFPresenter").lines.text, "Rest, Fast Travel, Leave")
	WSRF.close_menu()
	expect_error("res://gone.gd is missing")
	ProjectSettings.set_setting("wsrf/ui/presenter", "res://gone.gd")
	assert_false(WSRF.open_menu(camp))
	expect_error("needs a method _show_menu")
	WSRF.presenter = RefCounted.new()
	assert_false(WSRF.open_menu(camp))


func test_the_menu_closes_with_a_freed_presenter():
	await open_lit_camp()
	WSRF.presenter = add(load(SIGNPOST).new())
	WSRF.open_menu(camp)
	WSRF.presenter.free()
	await frames(2)
	assert_false(WSRF.is_menu_open())


func test_each_scene_can_be_swapped_and_a_pad_still_works():
	for kind in ["menu", "travel"]:
		swap(kind, VBoxContainer.new(), OWN_PAGE)
	for kind in ["notification", "prompt"]:
		swap(kind, Label.new(), OWN_LABEL)
	await open_lit_camp()
	assert_has(on_screen(), "Own Camp activated")
	assert_has(on_screen(), "Own prompt at Camp")
	for button in [JOY_BUTTON_Y, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A]:
		await pad(button)
	assert_eq(focused(), "Own Tower")
	await pad(JOY_BUTTON_A)
	assert_eq(player.position, Vector2(1000, 0))


func test_a_wrong_scene_is_reported_and_the_default_serves():
	await open_lit_camp()
	swap("menu", Label.new(), OWN_LABEL)
	expect_error("must be a Control with a method show_model")
	await key(KEY_E)
	assert_eq(focused(), "Rest")
	await key(KEY_ESCAPE)
	ProjectSettings.set_setting("wsrf/ui/menu_scene", "res://gone.tscn")
	expect_error("res://gone.tscn, which is no PackedScene")
	await key(KEY_E)
	assert_eq(focused(), "Rest")


func button_look(expected: Color):
	await open_lit_camp()
	await key(KEY_E)
	var rest: Button = on_screen()["Rest"]
	assert_eq(rest.get_theme_stylebox("normal").bg_color, expected)
	assert_eq(rest.get_theme_font_size("font_size"), 13)
	WSRF.close_menu()


func test_it_follows_the_projects_theme_or_one_of_its_own():
	var theme := Theme.new()
	var box := StyleBoxFlat.new()
	box.bg_color = Color.RED
	theme.set_stylebox("normal", "Button", box)
	theme.default_font_size = 13
	ResourceSaver.save(theme, "res://red.tres")
	for setting in ["gui/theme/custom", "wsrf/ui/theme"]:
		await in_new_process("button_look", [Color.RED], {setting: "res://red.tres"})


func open_from_ready():
	await until(WSRF.is_menu_open)
	await frames(3)
	assert_eq(focused(), "Rest")


func test_the_main_scene_may_open_a_menu_in_its_ready():
	var root := Node2D.new()
	root.name = "Main"
	root.add_child(make_site("Camp"))
	var source := "extends Node2D\nfunc _ready():\n\tWSRF.open_menu($Camp)\n"
	root.set_script(write_script(new_path("main.gd"), source))
	var path := write_scene(new_path("main.tscn"), root)
	await in_new_process("open_from_ready", [], {"application/run/main_scene": path})

@tool
extends "base.gd"

# needs: editor, display
# The screenshots, which the manual uses, are left beside the project's copy.

const SmallGame := preload("small_game.gd")
const TITLE := "World State Reset Framework"

var _progress: Node


func xdotool(arguments):
	assert_eq(await start_program("xdotool", arguments.map(str)).finished(), 0)
	await settle()


## The editor takes no input while it shows progress, and runs frames from inside that work.
func settle():
	await frames(2)
	while _progress.visible or EditorInterface.get_resource_filesystem().is_scanning():
		await frames(3)
	await get_tree().create_timer(0.15).timeout


func point_at(point: Vector2):
	await xdotool(["mousemove", int(point.x) - 1, int(point.y), "mousemove_relative", 1, 0])


func click(point: Vector2, button := 1):
	await point_at(point)
	await xdotool(["click", button])


func on_screen(control: Control, local: Vector2) -> Vector2:
	return control.get_screen_transform() * local


func press(control: Control):
	await click(on_screen(control, control.size / 2))


func menu_with(text):
	for menu in find_type("PopupMenu"):
		if menu.visible and text in range(menu.item_count).map(menu.get_item_text):
			return menu


## Moves along the menu until the entry is under the pointer.
func hover_entry(text):
	await until(func(): return menu_with(text) != null, 90)
	var menu: PopupMenu = menu_with(text)
	var wanted = range(menu.item_count).map(menu.get_item_text).find(text)
	var y = menu.size.y * (wanted + 0.5) / menu.item_count
	y = clampf(y, 24, menu.size.y - 26)
	# A menu misses the move with which the pointer enters it.
	for offset in [0, 3, 10, -10, 20, -20, 35, -35, 50, -50]:
		await point_at(Vector2(menu.position) + Vector2(90, y + offset))
		if menu.get_focused_item() == wanted:
			return
	fail("%s was not reached" % text)


func pick_entry(text):
	await hover_entry(text)
	await xdotool(["click", 1])


func confirm(file):
	await until(func(): return find_scripted(file) != null, 90)
	await settle()
	await press(find_scripted(file).get_ok_button())


func row_of(node):
	var item = dock_item(node)
	dock_tree().scroll_to_item(item)
	await settle()
	var area = dock_tree().get_item_area_rect(item)
	return on_screen(dock_tree(), Vector2(100, area.get_center().y))


func shoot(name, area := Rect2i(0, 0, 1600, 900)):
	await settle()
	RenderingServer.force_draw()
	var image = get_tree().root.get_texture().get_image().get_region(area)
	image.save_png(ProjectSettings.globalize_path("res://../%s.png" % name))


func shoot_dialog(name, file):
	await until(func(): return find_scripted(file) != null, 90)
	await settle()
	var dialog: Window = find_scripted(file)
	await shoot(name, Rect2i(dialog.position, dialog.size).grow_individual(8, 34, 8, 8))


func before_each():
	_progress = find_type("ProgressDialog")[0]
	# The scan that follows draws a frame for each file, and this screen is the cheapest.
	EditorInterface.set_main_screen_editor("Script")
	super()
	var window = DisplayServer.window_get_native_handle(DisplayServer.WINDOW_HANDLE)
	await xdotool(["windowfocus", window])
	await scan()
	await settle()


## A menu swallows the release of a right-click in the Scene dock, which then holds a bare pointer
## to the next selected node until it sees one. Closing the scene before that would crash Godot.
func after_each():
	var release = InputEventMouseButton.new()
	release.button_index = MOUSE_BUTTON_LEFT
	get_tree().root.push_input(release)
	await super()


func lights():
	var sky = Environment.new()
	sky.background_mode = Environment.BG_COLOR
	sky.background_color = Color(0.16, 0.2, 0.28)
	sky.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	sky.ambient_light_color = Color(0.4, 0.4, 0.4)
	var sun = make("DirectionalLight3D", "Sun", [], {rotation = Vector3(-1, 0.3, 0)})
	sun.light_energy = 0.6
	return [sun, make("WorldEnvironment", "Sky", [], {environment = sky})]


func open_in_3d():
	var bat = block_3d("Slime", Vector3.ONE * 0.7, Vector3(3, 0.35, -2), Color.PURPLE, "Area3D")
	var root = await edit("courtyard", level_3d([player_3d(), bat] + lights()))
	EditorInterface.set_main_screen_editor("3D")
	await settle()
	if EditorInterface.get_editor_viewport_3d().get_camera_3d().global_position.length() < 6:
		var spot = in_3d_view(Vector3.ZERO)
		await xdotool(
			["mousemove", int(spot.x), int(spot.y), "click", "--repeat", 5, "--delay", 1, 5]
		)
	return root


func in_3d_view(point: Vector3) -> Vector2:
	var viewport = EditorInterface.get_editor_viewport_3d()
	return on_screen(viewport.get_parent(), viewport.get_camera_3d().unproject_position(point))


func in_2d_view(point: Vector2) -> Vector2:
	var stage = EditorInterface.get_editor_viewport_2d()
	return on_screen(stage.get_parent(), stage.global_canvas_transform * point)


func share_of(image: Image, is_wanted: Callable) -> float:
	var count := 0
	for x in range(0, image.get_width(), 8):
		for y in range(0, image.get_height(), 8):
			count += int(is_wanted.call(image.get_pixel(x, y)))
	return count * 64.0 / (image.get_width() * image.get_height())


func is_statue(color):
	return color.r > 1.5 * color.g and color.r > 2 * color.b


func is_floor(color):
	return color.g > 1.3 * color.r and color.g > 1.3 * color.b


func test_from_the_scene_dock_to_a_running_game():
	var root = await open_in_3d()
	await click(await row_of(root.get_node("OldStatue")), 3)
	await pick_entry(TITLE)
	await hover_entry("Make Rest Site…")
	await shoot("menu", Rect2i(0, 0, 1000, 900))
	await xdotool(["click", 1])
	await until(func(): return find_scripted("site_chooser.gd") != null, 90)
	await settle()
	await press(find_button("Continue from the save when the game starts"))
	await shoot_dialog("chooser", "site_chooser.gd")
	await confirm("site_chooser.gd")
	var site = root.get_node("OldStatue/RestSite")

	await click(await row_of(root.get_node("Slime")), 3)
	await pick_entry(TITLE)
	await pick_entry("Add State…")
	await shoot_dialog("add-state", "state_chooser.gd")
	await confirm("state_chooser.gd")
	assert_eq(codes(WSRFEditor.health_check(root)), [])

	await select([site])
	await press(find_button("WSRF"))
	await pick_entry("Preview Menu")
	await shoot_dialog("preview", "menu_preview.gd")
	var entry = find_button("Fast Travel", find_scripted("menu_preview.gd"))
	var holder = entry.get_viewport().get_parent()
	var zoom = holder.size / entry.get_viewport().get_visible_rect().size
	await click(on_screen(holder, entry.get_global_rect().get_center() * zoom))
	await until(func(): return find_scripted("travel.gd") != null)
	await shoot_dialog("preview-travel", "menu_preview.gd")
	await confirm("menu_preview.gd")
	await save()
	await scan()
	await in_new_process("play", [root.scene_file_path])
	await in_new_process(
		"continue_playing", [], {"application/run/main_scene": root.scene_file_path}
	)
	await undo()
	await undo()
	assert_false(ProjectSettings.get_setting("wsrf/game/continue_on_start"))


func play(path):
	var level = await open_scene(path)
	level.get_node("Slime").queue_free()
	level.get_node("Hero").coins = 7
	level.get_node("Hero").position = Vector3(1.5, 0.9, 0)
	await physics_frames(5)
	for _press in 2:
		for pressed in [true, false]:
			var key = InputEventKey.new()
			key.keycode = KEY_E
			key.physical_keycode = KEY_E
			key.pressed = pressed
			Input.parse_input_event(key)
			await frames(10)
		await until(WSRF.has_save)
	await until(WSRF.is_menu_open)
	assert_true((await WSRF.run_action(level.get_node("OldStatue"), "rest").wait()).ok)
	assert_true(level.has_node("Slime"))


func continue_playing():
	await until(func(): return WSRF.get_checkpoint() != "" and not WSRF.is_busy())
	var level = get_tree().current_scene
	assert_eq(level.get_node("Hero").coins, 7)
	var marker = level.get_node("OldStatue/RespawnPoint")
	assert_near(level.get_node("Hero").position, marker.global_position, 0.1)


func test_set_up_game_from_the_tools_menu():
	game = "res://game/"
	var level = SmallGame.write(self, game)
	ProjectSettings.set_setting("application/run/main_scene", level)
	await scan()
	await edit(level.get_file().get_basename())
	await click(Vector2(92, 21))
	await pick_entry("Tools")
	await pick_entry("Set Up Game…")
	await until(func(): return find_scripted("proposal_table.gd").visible, 90)
	await shoot_dialog("set-up", "set_up_dialog.gd")
	await confirm("set_up_dialog.gd")
	await until(func(): return find_button("Close") != null, 90)
	await shoot_dialog("set-up-done", "set_up_dialog.gd")
	assert_true(EditorInterface.get_edited_scene_root().has_node("Slime/StateComponent"))
	await press(find_button("Take Back Last Apply"))
	await until(
		func(): return not EditorInterface.get_edited_scene_root().has_node("WSRFWorld"), 90
	)
	await press(find_button("Close"))
	assert_eq(find_type("StateComponent", EditorInterface.get_edited_scene_root()), [])


func test_a_right_click_in_the_3d_view_but_not_a_drag():
	var root = await open_in_3d()
	await point_at(in_3d_view(Vector3(0, 1, 0)))
	await xdotool(["mousedown", 3])
	for step in [15, -15]:
		await xdotool(["mousemove_relative", "--", step, 0])
	await xdotool(["mouseup", 3])
	assert_eq(menu_with("Make Rest Site…"), null)

	await click(in_3d_view(Vector3(0, 1, 0)), 3)
	await pick_entry("Make Rest Site…")
	await confirm("site_chooser.gd")
	assert_true(root.has_node("OldStatue/RestSite"))
	await press(find_button("WSRF"))
	await pick_entry("Health Check")
	assert_true(find_scripted("health_panel.gd").is_visible_in_tree())
	await undo()


func test_a_door_and_the_door_back():
	game = "res://levels/"
	var well = make("Marker3D", "Well", [make("WSRFSpawnPoint", "Point", [], {spawn_id = "well"})])
	well.position = Vector3(2, 0.9, 2)
	scene("crypt", level_3d([well] + lights()))
	var root = await open_in_3d()
	await click(await row_of(root.get_node("OldStatue")), 3)
	await pick_entry(TITLE)
	await pick_entry("Make Door…")
	await until(func(): return find_scripted("door_chooser.gd") != null, 90)
	await settle()
	await press(find_type("MenuButton", find_scripted("door_chooser.gd"))[0])
	await pick_entry("levels/crypt.tscn")
	await shoot_dialog("make-door", "door_chooser.gd")
	await confirm("door_chooser.gd")
	await until(func(): return EditorInterface.get_edited_scene_root() != root)
	await shoot("door-back")
	var back = EditorInterface.get_edited_scene_root().get_node("DoorToCourtyard/WSRFDoor")
	assert_eq(back.spawn_point, "from_crypt")
	await edit("courtyard")
	await shoot("door")
	assert_eq(codes(WSRFEditor.health_check()), [])
	var flat = await edit("cave", level_2d())
	WSRFEditor.make_door([statue(flat)], root.scene_file_path, "from_crypt", {arrival = true})
	EditorInterface.set_main_screen_editor("2D")
	await shoot("door-2d")


func test_a_right_click_in_the_2d_view():
	var root = await edit("cave", level_2d([make("CharacterBody2D", "Player")]))
	EditorInterface.set_main_screen_editor("2D")
	await settle()
	await click(in_2d_view(Vector2(500, 350)), 3)
	await pick_entry(TITLE)
	await pick_entry("Make Rest Site…")
	await confirm("site_chooser.gd")
	assert_true(root.has_node("OldStatue/RestSite"))
	var marker = root.get_node("OldStatue/RespawnPoint")
	# The view may miss the first click after its menu.
	await click(in_2d_view(Vector2(100, 100)))
	await click(in_2d_view(marker.global_position))
	await until(func(): return EditorInterface.get_selection().get_selected_nodes() == [marker])
	await select([root.get_node("OldStatue/ThumbnailView")])
	await shoot("view-2d")
	await save()
	await scan()
	await in_new_process("play_in_2d", [root.scene_file_path])
	await undo()


func play_in_2d(path):
	var level = await open_scene(path)
	assert_true((await WSRF.rest(level.get_node("OldStatue")).wait()).ok)
	assert_true((await WSRF.respawn().wait()).ok)
	assert_near(level.get_node("Player").position, Vector2(548, 400), 1)


func test_a_thumbnail_shows_the_level_and_nothing_of_the_editor():
	for level in [level_3d(lights()), level_2d()]:
		var root = await edit("my_" + level.get_class().to_lower(), level)
		var site = WSRFEditor.make_rest_site([root.get_node("OldStatue")])[0]
		var path = await WSRFEditor.capture_thumbnail(site)
		var id = root.get_node("OldStatue/StateComponent").stable_id
		assert_true(path.match("res://thumbnails/T_RS_MyNode??_%s_Thumbnail.png" % id), path)
		assert_eq(site.thumbnail, path)
		var image = load(path).get_image()
		assert_true(share_of(image, is_statue) > 0.02, "the statue")
		assert_true(share_of(image, is_floor) > 0.1, "the floor")
		image.save_png(ProjectSettings.globalize_path("res://../%s.png" % root.get_class()))

		for type in ["CollisionShape2D", "CollisionShape3D", "Marker2D", "Marker3D"]:
			for node in find_type(type, root):
				node.hide()
		find_scripted("guides.gd").hide()
		assert_eq(await WSRFEditor.capture_thumbnail(site), path)
		find_scripted("guides.gd").show()
		assert_true(load(path).get_image().get_data() == image.get_data(), "no gizmo was in it")

		root.get_node("OldStatue").get_child(0).hide()
		await WSRFEditor.capture_thumbnail(site)
		assert_eq(
			share_of(Image.load_from_file(ProjectSettings.globalize_path(path)), is_statue), 0.0
		)


func test_a_thumbnail_that_was_assigned_by_hand_is_replaced_only_after_asking():
	var root = await open_in_3d()
	var site = WSRFEditor.make_rest_site([root.get_node("OldStatue")])[0]
	var own = "res://addons/wsrf/icons/world.svg"
	var bytes = FileAccess.get_file_as_bytes(own)
	site.thumbnail = own
	assert_eq(await WSRFEditor.capture_thumbnail(site), "")
	expect_warning("assigned by hand")
	await select([site])
	await settle()
	for answer in ["Keep", "Replace"]:
		assert_eq(site.thumbnail, own)
		await press(find_button("Capture Thumbnail", EditorInterface.get_inspector()))
		await press(find_button(answer, find_scripted("commands.gd")))
	await until(func(): return site.thumbnail != own, 180)
	assert_eq(FileAccess.get_file_as_bytes(own), bytes)


func test_a_fix_in_health_check_by_mouse():
	var root = await open_in_3d()
	var options = {player = root.get_node("Hero")}
	var site = WSRFEditor.make_rest_site([root.get_node("OldStatue")], 0, options)[0]
	WSRFEditor.save_profile(site, game + "bonfire.tres")
	await WSRFEditor.capture_thumbnail(site)
	var component = WSRFEditor.add_state([root.get_node("Slime")], StateComponent.PRESET_BOSS)[0]
	await select([site])
	for section in find_type("EditorInspectorSection", EditorInterface.get_inspector()):
		if section.find_child("OverrideRest", true, false):
			section.unfold()
	await shoot("inspector")
	component.tracked_properties = ["Wing:visible"]
	site.get_node(site.arrival_point).position.x = 30
	await select([component])
	await press(find_button("WSRF"))
	await pick_entry("Health Check")
	await shoot("health-check")
	await press(find_button("Move It"))
	assert_eq(codes(WSRFEditor.health_check(root)), ["broken_path", "never_consumed"])

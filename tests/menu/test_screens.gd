# needs: display
extends "res://menu/fixture.gd"
## The default menu fits every screen. With `$WSRF_SCREENSHOTS` set to a folder, each screen is
## also drawn and saved there.

const SIZES := [Vector2i(320, 180), Vector2i(1280, 720), Vector2i(3840, 2160)]
const WORLDS := ["Ember Valley", "Sunken Keep", "Frost Reach", "Old Mines", "Glass Desert"]
const SKIES := [Color("#31405e"), Color("#2f5a55"), Color("#7f9bb8"), Color("#6b4038")]
const PLACES := ["Ashen Crossing", "Miller's Ford", "Crow Hill", "Drowned Gate", "Bell Tower"]
const LONG := "The [b]Thrice-Forgotten[/b] Sanctuary of the Bearers beyond the Weeping Stair"
const ARABIC := {
	"Ashen Crossing": "معبر الرماد",
	"Miller's Ford": "مخاضة الطحان",
	"Crow Hill": "تل الغراب",
	"Drowned Gate": "البوابة الغارقة",
	"Bell Tower": "برج الجرس",
	"Ember Valley": "وادي الجمر",
	"Sunken Keep": "الحصن الغارق",
	"Rest": "استراحة",
	"Fast Travel": "سفر سريع",
	"Level Up": "رفع المستوى",
	"Forge": "الحدادة",
	"Find the smith first": "اعثر على الحداد أولاً",
	"Recover, and let the world return.": "استعد قواك ودع العالم يعود.",
	"Leave": "مغادرة",
	"Select": "اختيار",
	"Close": "إغلاق",
	"Back": "رجوع",
	"Locked": "مقفل",
	"Use": "استخدام",
	"{name} activated": "تم تفعيل {name}",
}

var _folder := OS.get_environment("WSRF_SCREENSHOTS")
var _sky := Environment.new()
var _camera: Camera3D


func before_each():
	super()
	timeout_seconds = 180.0
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_DISABLED)
	RenderingServer.render_loop_enabled = false
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	get_window().content_scale_size = SIZES[0]


func after_each():
	WSRF.close_menu()
	TranslationServer.set_locale("en")
	TranslationServer.clear()


func add_prop(mesh: PrimitiveMesh, place: Vector3, color: Color):
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = color
	var prop: MeshInstance3D = add(MeshInstance3D.new())
	prop.mesh = mesh
	prop.position = place


func build_scenery():
	_sky.background_mode = Environment.BG_COLOR
	_sky.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	_sky.fog_enabled = true
	_sky.fog_density = 0.06
	_camera = add(Camera3D.new())
	_camera.environment = _sky
	_camera.fov = 50.0
	var ground := PlaneMesh.new()
	ground.size = Vector2(200, 200)
	add_prop(ground, Vector3.ZERO, Color("#4a5240"))
	for at in 40:
		var pine := CylinderMesh.new()
		pine.top_radius = 0.0
		pine.bottom_radius = 0.9
		pine.height = 3.0 + at % 3
		pine.radial_segments = 7
		var place := Vector3(7.0 + at * 0.4, pine.height / 2.0, 0).rotated(Vector3.UP, at * 2.4)
		add_prop(pine, place, Color("#2c4436"))


func look_from(angle: float, sky: Color):
	_sky.background_color = sky
	_sky.fog_light_color = sky
	_camera.look_at_from_position(Vector3(0, 1.3, 4).rotated(Vector3.UP, angle), Vector3.UP * 0.6)


func picture() -> Image:
	if not _folder:
		return Image.create_empty(32, 18, false, Image.FORMAT_RGB8)
	# Scenery at 4K takes a software renderer half a minute.
	get_viewport().disable_3d = get_window().content_scale_size == SIZES[2]
	await frames(2)
	RenderingServer.force_draw(false)
	return get_viewport().get_texture().get_image()


## A lit ready-made site with a player at it, and `count` other sites in worlds of `each`.
func build(count: int, each: int, rename := func(title): return title):
	build_scenery()
	var fire = load(SITE_3D).instantiate()
	camp = fire.get_node("RestSite")
	camp.display_name = rename.call(PLACES[0])
	camp.show_messages = false
	var worlds := []
	for at in ceili(float(count) / each):
		var world := Node3D.new()
		world.name = WORLDS[at]
		world.add_child(ClassDB.instantiate("WSRFWorld"))
		world.get_child(0).world_id = WORLDS[at]
		worlds.append(world)
	WSRF.assign_id(fire, "fire")
	worlds[0].add_child(fire)
	var sites := []
	for at in count:
		var actor := make_site("Site%d" % at)
		var site: RestSite = actor.get_node("RestSite")
		var number := " %d" % (at + 1) if count > 20 else ""
		site.display_name = rename.call(PLACES[1 + at % 4]) + number
		site.thumbnail = new_path("view%d.res" % (at % 5))
		site.show_messages = false
		worlds[floori(float(at) / each)].add_child(actor)
		sites.append(site)
	worlds.map(add)
	player = with_shape(CharacterBody3D.new(), 0.3)
	player.position = Vector3(50, 0, 0)
	player.add_to_group("player")
	add(player)
	await camp.activate().wait()
	await frames(50)
	DirAccess.make_dir_recursive_absolute(new_path(""))
	get_window().content_scale_size = SIZES[0] * 2
	for at in SKIES.size():
		look_from(at * 1.3, SKIES[at])
		ResourceSaver.save(
			ImageTexture.create_from_image(await picture()), new_path("view%d.res" % at)
		)
	get_window().content_scale_size = SIZES[0]
	look_from(0.0, SKIES[0])
	for at in count:
		sites[at].call("discover" if at % 4 == 2 else "activate")
	camp.thumbnail = new_path("view0.res")
	camp.actions[0].description = rename.call("Recover, and let the world return.")
	var why: String = rename.call("Find the smith first")
	camp.actions.append(action("level_up", {order = 30, label = rename.call("Level Up")}))
	camp.actions.append(
		action("forge", {order = 40, required_tags = "Smith", disabled_reason = why})
	)
	await walk_to(Vector3(0, 0, 1.5))
	await settle()


func shoot(title: String, sizes := SIZES):
	for size in sizes:
		get_window().content_scale_size = size
		await frames(3)
		await until(func(): return presenter_parts("TextureRect").all(is_loaded))
		if _folder:
			(await picture()).save_png(_folder.path_join("%s_%d.png" % [title, size.y]))
		var screen := Rect2(Vector2.ZERO, size)
		for panel in presenter_parts("PanelContainer"):
			assert_true(screen.encloses(panel.get_global_rect()), "%s at %s" % [title, size])
		for label in presenter_parts("Label"):
			assert_true(label.get_theme_font_size("font_size") >= maxi(9, size.y / 50))
		var focus := get_viewport().gui_get_focus_owner()
		for scroll in presenter_parts("ScrollContainer"):
			var view: Rect2 = scroll.get_global_rect().grow(1.0)
			assert_true(view.encloses(focus.get_global_rect()), "focus of %s at %s" % [title, size])
	get_window().content_scale_size = SIZES[0]


func is_loaded(part: TextureRect) -> bool:
	return not part.is_processing()


func presenter_parts(type: String) -> Array:
	var parts := get_tree().root.get_node("WSRFPresenter").find_children("*", type, true, false)
	return parts.filter(func(part): return part.is_visible_in_tree())


func shoot_all(title: String, sizes := SIZES):
	var text: String = tr("{name} activated").format({name = camp.get_title()})
	get_tree().root.get_node("WSRFPresenter")._show_notification(text)
	await until(func(): return on_screen()[text].owner.modulate.a == 1.0)
	get_tree().get_processed_tweens().map(func(tween): tween.kill())
	await shoot(title + "_prompt", sizes.slice(0, 2))
	await frames(3)
	if title != "long":
		assert_eq(on_screen()[text].get_line_count(), 1)
	on_screen()[text].owner.hide()
	await key(KEY_E)
	await shoot(title + "_menu", sizes)
	await key(KEY_DOWN)
	await key(KEY_ENTER)
	await shoot(title + "_travel", sizes)


func test_an_ordinary_game():
	await build(6, 3)
	await shoot_all("plain")
	var shown := presenter_parts("TextureRect").filter(func(part): return part.texture != null)
	assert_true(shown.size() >= 3)


func test_long_names_stay_text():
	await build(6, 3, func(title): return title + ": " + LONG)
	camp.actions[0].icon = "uid://bmissing"
	camp.actions[1].icon = new_path("view1.res")
	await shoot_all("long")
	assert_has(focused(), "[b]")
	assert_eq(presenter_parts("RichTextLabel"), [])


func test_right_to_left():
	use_arabic(ARABIC)
	await build(6, 3)
	await shoot_all("arabic")
	var entry := get_viewport().gui_get_focus_owner()
	assert_true(entry.is_layout_rtl())
	assert_true(entry.get_child(0).global_position.x > entry.get_global_rect().get_center().x)


func test_five_hundred_destinations():
	await build(500, 100)
	for button in [JOY_BUTTON_Y, JOY_BUTTON_DPAD_DOWN, JOY_BUTTON_A, JOY_BUTTON_DPAD_RIGHT]:
		await pad(button)
	assert_has(on_screen(), "101 / 500")
	await pad(JOY_BUTTON_RIGHT_SHOULDER)
	await shoot("many_travel")
	assert_true(presenter_parts("TextureRect").filter(func(part): return part.texture).size() < 40)
	await pad(JOY_BUTTON_DPAD_LEFT)
	await pad(JOY_BUTTON_DPAD_UP)
	assert_has(on_screen(), "500 / 500")
	await shoot("many_last", [SIZES[0]])


func test_the_ready_made_site_in_2d():
	await open_camp()
	var fire = load(SITE_2D).instantiate()
	fire.position = Vector2(160, 110)
	WSRF.assign_id(fire, "fire")
	add(fire)
	await walk_to(fire.position)
	await shoot("flat_unlit", [SIZES[0]])
	await pad(JOY_BUTTON_Y)
	await frames(50)
	await shoot("flat_lit", [SIZES[0]])
	assert_true(fire.get_node("Look/Flame/Fire").emitting)

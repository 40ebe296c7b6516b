# needs: display
extends "title_fixture.gd"
## The title menu and the slot list fit every screen. With `$WSRF_SCREENSHOTS` set to a folder, each
## screen is also drawn and saved there.

const SIZES := [Vector2i(640, 360), Vector2i(1280, 720), Vector2i(3840, 2160)]
const ARABIC := {
	"Continue": "متابعة",
	"New Game": "لعبة جديدة",
	"Load": "تحميل",
	"Quit": "خروج",
	"Slot {number}": "الخانة {number}",
	"Empty": "فارغة",
	"Delete": "حذف",
	"Recover": "استعادة",
	"Cancel": "إلغاء",
	"Select": "اختيار",
	"Back": "رجوع",
	"Ashen Crossing": "معبر الرماد",
	"Valley": "الوادي",
	"This save will be gone for good.": "سيُحذف هذا الحفظ نهائياً.",
}

var _folder := OS.get_environment("WSRF_SCREENSHOTS")


func before_each():
	await super()
	timeout_seconds = 180.0
	RenderingServer.render_loop_enabled = false
	get_window().content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	get_window().content_scale_size = SIZES[0]
	ProjectSettings.set_setting("wsrf/save/screenshots", true)
	for game in [["slot_1", Color.SLATE_BLUE], ["slot_1", Color.SEA_GREEN]]:
		RenderingServer.set_default_clear_color(game[1])
		await play(game[0])
	RenderingServer.set_default_clear_color(Color("#1b2030"))
	write_file("user://wsrf/slot_3.json", '{"format_version": 99}')


func after_each():
	TranslationServer.set_locale("en")
	TranslationServer.clear()


func shoot(title: String):
	for size in SIZES:
		get_window().content_scale_size = size
		await frames(6)
		if _folder:
			RenderingServer.force_draw(false)
			var path := _folder.path_join("%s_%d.png" % [title, size.y])
			get_viewport().get_texture().get_image().save_png(path)
		var note := "%s at %s" % [title, size]
		for panel in parts("PanelContainer"):
			assert_true(Rect2(Vector2.ZERO, size).encloses(panel.get_global_rect()), note)
		for label in parts("Label"):
			assert_true(label.get_theme_font_size("font_size") >= maxi(9, size.y / 50), note)
		for row in parts("Button").filter(func(button): return button.accessibility_name):
			for part in row.get_children().filter(func(child): return child.visible):
				assert_true(row.get_global_rect().grow(1).encloses(part.get_global_rect()), note)
		var view: Rect2 = parts("ScrollContainer")[0].get_global_rect().grow(1.0)
		assert_true(view.encloses(get_viewport().gui_get_focus_owner().get_global_rect()), note)
	get_window().content_scale_size = SIZES[0]
	await frames(3)


func parts(type: String) -> Array:
	var found := menu.find_children("*", type, true, false)
	return found.filter(func(part): return part.is_visible_in_tree())


func shoot_all(title: String):
	await open_title()
	get_tree().root.get_node("WSRFPresenter").hide()
	await shoot(title + "_title")
	await keys([KEY_DOWN, KEY_DOWN, KEY_ENTER])
	await shoot(title + "_slots")
	assert_eq(parts("TextureRect").filter(func(part): return part.texture).size(), 2)
	await keys([KEY_RIGHT, KEY_ENTER])
	await shoot(title + "_question")


func test_an_ordinary_game():
	await shoot_all("plain")


func test_right_to_left():
	use_arabic(ARABIC)
	await shoot_all("arabic")
	await key(KEY_ESCAPE)
	var row: Control = get_viewport().gui_get_focus_owner().get_parent()
	assert_true(on_screen()[ARABIC.Delete].global_position.x < row.get_global_rect().get_center().x)

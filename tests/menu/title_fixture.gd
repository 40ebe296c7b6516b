extends "res://menu/fixture.gd"
## A game with a title screen, and ways to give its slots saves.

const TITLE_MENU := "res://addons/wsrf/scenes/title_menu.tscn"
const SLOT_LIST := "res://addons/wsrf/scenes/slot_list.tscn"

var menu: Control


func before_each():
	super()
	get_window().content_scale_size = Vector2i.ZERO
	get_window().size = Vector2i(1600, 900)
	await open_camp(func(root): root.get_node("Camp/RestSite").display_name = "Ashen Crossing")
	ProjectSettings.set_setting("wsrf/game/first_scene", level.scene_file_path)


## Opens a title scene whose root has the class, with one of the two ready-made scenes in it.
func open_title(part := TITLE_MENU, root_class := "Control"):
	var root: Node = ClassDB.instantiate(root_class)
	root.name = "Title"
	if root is Control:
		root.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	root.add_child(load(part).instantiate())
	await WSRF.new_game().wait()
	menu = (await open_scene(write_scene(new_path("title.tscn"), root))).get_child(0)
	await settle()


## Saves a game in which one site is lit.
func play(slot: String, site := "Camp"):
	await WSRF.start_game(slot).wait()
	await get_tree().current_scene.get_node(site + "/RestSite").activate().wait()
	assert_true((await WSRF.quick_save().wait()).ok)


func lit_sites() -> Array:
	var scene := get_tree().current_scene
	var is_lit := func(site): return WSRF.get_site_state(scene.get_node(site)) == 2
	return ["Camp", "Tower"].filter(is_lit) if scene.name == "Valley" else ["no level"]


## The first line of the slot that has the focus, or the text of any other button.
func focused_row() -> String:
	var focus := get_viewport().gui_get_focus_owner()
	return focus.text if focus.text else focus.accessibility_name.get_slice(", ", 0)


func keys(codes: Array):
	for code in codes:
		await key(code)

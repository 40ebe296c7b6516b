@tool
extends "base.gd"

# needs: editor


func test_the_ready_made_screens_show_in_the_editor_and_add_nothing_to_the_scene():
	var parts := [
		make("res://addons/wsrf/scenes/title_menu.tscn", "Menu", [], {title = "Last Ember"}),
		make("res://addons/wsrf/scenes/slot_list.tscn", "Slots"),
	]
	var root = await edit("title", make("Control", "Title", parts, {size = Vector2(1152, 648)}))
	await frames(5)
	var shown = root.find_children("*", "Control", true, false).filter(
		func(part): return part.is_visible_in_tree()
	)
	var texts = shown.map(func(part): return part.get("text"))
	for text in ["Last Ember", "New Game", "Slot 3"]:
		assert_has(texts, text)
	for panel in shown.filter(func(part): return part is PanelContainer):
		assert_near(panel.get_global_rect().get_center(), Vector2(576, 324), 2.0)
		assert_true(panel.size.x > 300 and panel.size.y > 150, str(panel.size))
	var saved = await save()
	assert_eq([saved.count("[node "), "Theme" in saved], [3, false])

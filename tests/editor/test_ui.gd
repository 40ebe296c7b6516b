@tool
extends "base.gd"

# needs: editor


func editor_of(property):
	for editor in find_type("EditorProperty", EditorInterface.get_inspector()):
		if editor.get_edited_property() == property and not editor.is_queued_for_deletion():
			return editor


## The labels of a picker's list.
func open_list(button):
	button.about_to_popup.emit()
	var popup = button.get_popup()
	return range(popup.item_count).map(popup.get_item_text)


## Those of the texts that a window shows.
func shown(window, texts):
	var controls = find_type("Button", window) + find_type("Label", window)
	var visible_ones = controls.filter(func(one): return one.is_visible_in_tree())
	var all = visible_ones.map(func(one): return one.text)
	return texts.filter(func(text): return text in all)


## Those of WSRF's commands that the words find.
func find_in_palette(words):
	var palette = EditorInterface.get_command_palette()
	palette.popup_centered()
	var line = find_type("LineEdit", palette)[0]
	line.text = words
	line.text_changed.emit(words)
	var sections = find_type("Tree", palette)[0].get_root().get_children()
	return sections.filter(func(section): return section.get_text(0) == "Wsrf")[0].get_children()


func run_in_palette(words):
	find_in_palette(words)[0].select(0)
	EditorInterface.get_command_palette().confirmed.emit()
	await frames(3)


func delete_in_the_dock(path):
	var files = EditorInterface.get_file_system_dock()
	files.navigate_to_path(path)
	await frames(2)
	find_type("Tree", files).filter(func(tree): return tree.is_visible_in_tree())[0].grab_focus()
	var key := InputEventKey.new()
	key.keycode = KEY_DELETE
	key.pressed = true
	get_tree().root.push_input(key)
	await frames(2)
	find_type("DependencyRemoveDialog", files)[0].get_ok_button().pressed.emit()
	await until(func(): return not FileAccess.file_exists(path))


## The text behind a node's warning sign.
func warning_of(node):
	var item = dock_item(node)
	for at in item.get_button_count(0):
		if "configuration warning" in item.get_button_tooltip_text(0, at):
			return item.get_button_tooltip_text(0, at).replace("\n", " ")
	return ""


func test_the_inspector_shows_inherited_values_with_a_switch_for_each_group():
	var site = make_site(await edit("level", level_3d()), write_profile())
	var inspector = await inspect(site)
	assert_eq(inspector.find_children("Override*", "CheckButton", true, false).size(), 7)
	assert_true(site.can_rest, "the site's own value")
	assert_true(editor_of("can_rest").read_only)
	assert_false(find_type("CheckBox", editor_of("can_rest"))[0].button_pressed)
	assert_eq(editor_of("reset_on_rest"), null, "unused, so hidden")

	inspector.find_child("OverrideRest", true, false).button_pressed = true
	await frames(5)
	assert_eq([site.local_overrides, site.can_rest], [RestSite.OVERRIDE_REST, false])
	assert_false(editor_of("can_rest").read_only)
	await undo()
	assert_eq([site.local_overrides, site.can_rest], [0, true])


func test_regions_and_property_paths_are_picked_from_lists():
	scene("far", make("Node", "Far", [state({regions = ["Castle.Crypt", "Moor"]})]))
	var root = await edit("level", level_3d([player_3d()]))
	var site = make_site(root)
	await inspect(site)
	var button = find_type("MenuButton", editor_of("region"))[0]
	assert_eq(open_list(button), ["Everything (*)", "Castle", "Castle.Crypt", "Moor"])
	button.get_popup().index_pressed.emit(2)
	assert_eq(site.region, "Castle.Crypt")

	var component = WSRFEditor.add_state([root.get_node("Hero")], StateComponent.PRESET_TRAP)[0]
	await inspect(component)
	button = find_type("MenuButton", editor_of("ignored_properties"))[0]
	button.get_popup().index_pressed.emit(open_list(button).find("fall_speed"))
	await frames(3)
	button = find_type("MenuButton", editor_of("ignored_properties"))[0]
	var at = open_list(button).find("Mesh:")
	button.get_popup().get_item_submenu_node(at).index_pressed.emit(0)
	await frames(3)
	assert_eq(Array(component.ignored_properties), ["fall_speed", "Mesh:"])
	var buttons = find_type("Button", editor_of("ignored_properties"))
	buttons.filter(func(one): return one.tooltip_text == "Remove")[0].pressed.emit()
	assert_eq(Array(component.ignored_properties), ["Mesh:"])


func test_undoing_a_preset_in_the_inspector_brings_back_every_value():
	var component = state({memory = StateComponent.MEMORY_NOTHING, reset_reasons = ["Moon"]})
	var root = await edit("level", level_3d([make("Node", "Bat", [component])]))
	var before = await save()
	await inspect(root.get_node("Bat/State"))
	editor_of("behavior_preset").emit_changed("behavior_preset", StateComponent.PRESET_BOSS)
	assert_eq(root.get_node("Bat/State").persistence, StateComponent.PERSISTENCE_ONE_SHOT)
	await undo()
	assert_eq(await save(), before)


func test_preview_menu_draws_the_sites_actions_and_turns_to_its_destinations():
	var camp = "res://addons/wsrf/scenes/rest_site_3d.tscn"
	var room = scene("room", make("Node3D", "Room", [make(camp, "FarCamp")]))
	var world = make("WSRFWorld", "World", [], {display_name = "The Moor"})
	scene("moor", make("Node3D", "Moor", [world, make(room, "Room")]))
	var root = await edit("level", level_3d([make("Node3D", "Well"), make("Node3D", "Flag")]))
	make_site(root, RestSite.PRESET_SANCTUARY)
	WSRFEditor.make_rest_site([root.get_node("Well")])
	WSRFEditor.make_rest_site([root.get_node("Flag")], RestSite.PRESET_CHECKPOINT)
	var dialog = await command(Commands.Id.PREVIEW, [statue(root)])
	var actions = ["Old Statue", "Rest", "Fast Travel", "Save", "Leave"]
	assert_eq(shown(dialog, actions), actions)

	find_button("Fast Travel", dialog).pressed.emit()
	await frames(2)
	var places = ["Level", "Well", "The Moor", "Far Camp"]
	assert_eq(shown(dialog, places + ["Old Statue", "Rest", "Flag", "Room"]), places)
	find_scripted("travel.gd").back_requested.emit()
	assert_eq(shown(dialog, places + actions), actions)
	dialog.hide()


func test_every_action_is_in_the_command_palette():
	var root = await edit("level", level_3d())
	await select([statue(root)])
	assert_eq(find_in_palette("wsrf").size(), Commands.LABELS.size())
	await run_in_palette("wsrf preview")
	assert_eq(find_scripted("commands.gd").get_child(-1).dialog_text, "Select a rest site first.")
	find_scripted("commands.gd").get_child(-1).hide()
	await run_in_palette("wsrf make rest")
	find_scripted("site_chooser.gd").get_ok_button().pressed.emit()
	assert_true(statue(root).has_node("RestSite"))
	await undo()


func test_a_profile_is_saved_through_the_file_dialog_and_missed_once_it_is_deleted():
	var root = await edit("level", level_3d())
	var site = make_site(root, RestSite.PRESET_WAYPOINT)
	await scan()
	var dialog = await command(Commands.Id.SAVE_PROFILE, [site])
	dialog.current_dir = game
	dialog.get_ok_button().pressed.emit()
	var path = game + "old_statue_profile.tres"
	assert_eq(site.profile, load(path))
	assert_false(site.profile.can_rest)
	var linked = await save()
	assert_has(linked, 'profile_path = "uid://')

	await delete_in_the_dock(path)
	assert_eq(codes(site.get_problems()), ["broken_profile"])
	await until(func(): return "is missing" in warning_of(site))
	assert_eq(await save(), linked, "the profile is not taken into the scene")


func test_every_node_warns_in_the_scene_dock_until_it_is_set_up():
	var wanted = {
		RestSite = "Add a StateComponent",
		StateComponent = 'has no "tail"',
		WSRFWorld = "directly under the root",
		WSRFRegion = "Add a tag",
		WSRFStreamCell = "scene",
		WSRFDoor = "leads nowhere",
		WSRFSpawnPoint = "spawn_id",
		WSRFThumbnailView2D = "No site uses this view",
		WSRFThumbnailView3D = "No site uses this view",
	}
	var holders = wanted.keys().map(
		func(type): return make("Node3D", "Of" + type, [make(type, type)])
	)
	holders[1].get_child(0).tracked_properties = ["tail"]
	var root = await edit("level", make("Node3D", "Level", holders))
	for type in wanted:
		assert_has(warning_of(root.find_child(type)), wanted[type])

	var site = root.find_child("RestSite")
	var view = root.find_child("WSRFThumbnailView3D")
	site.thumbnail_view = site.get_path_to(view)
	WSRFEditor.add_state([site.get_parent()], StateComponent.PRESET_PERMANENT_SHORTCUT)
	await until(func(): return warning_of(view) == "" and "StateComponent" not in warning_of(site))
	assert_has(warning_of(site), "respawn_point")


func test_lines_follow_a_marker():
	var root = await edit("level", level_3d())
	var site = make_site(root)
	var marker = site.get_node(site.respawn_point)
	await select([marker])
	marker.global_position = Vector3(40, 0, 0)
	await frames(2)
	var lines = find_scripted("guides.gd").mesh
	assert_near(lines.get_aabb().end.x, 40.3, 0.1)
	await undo()
	assert_eq(lines.get_surface_count(), 0)


func test_every_class_that_users_place_has_an_icon():
	var manifest = ConfigFile.new()
	manifest.load("res://addons/wsrf/wsrf.gdextension")
	for type in ClassDB.get_class_list():
		var is_placed = (
			ClassDB.is_parent_class(type, "Node") or ClassDB.is_parent_class(type, "Resource")
		)
		var is_own = (
			type == "StateComponent" or type.begins_with("WSRF") or type.begins_with("RestSite")
		)
		if (
			is_own
			and is_placed
			and type not in ["WSRFBuiltInPlugin", "WSRFInteraction", "WSRFQuitWatch"]
		):
			var icon = manifest.get_value("icons", type, "no icon for " + type)
			assert_true(load("res://addons/wsrf/" + icon) is Texture2D)


func test_the_plugin_goes_off_and_on_and_leaves_nothing_behind():
	var root = await edit("level", level_3d())
	await inspect(make_site(root, write_profile()))
	var counts = []
	for _round in 3:
		await command(Commands.Id.ADD_STATE, [root.get_node("Floor")])
		EditorInterface.set_plugin_enabled("wsrf", false)
		await select([])
		await frames(5)
		assert_eq(find_scripted("state_chooser.gd"), null)
		assert_eq(find_scripted("health_panel.gd"), null)
		counts.append([get_tree().get_node_count(), Node.get_orphan_node_ids().size()])
		EditorInterface.set_plugin_enabled("wsrf", true)
		await frames(3)
		if find_button("Later"):
			find_button("Later").pressed.emit()
	assert_eq(counts[2], counts[1])
	assert_eq(find_scripted("guides.gd").mesh.get_surface_count(), 1)
	await undo()
	assert_false(statue(root).has_node("RestSite"))

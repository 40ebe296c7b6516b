@tool
extends "base.gd"

# needs: editor


func id_of(site):
	return site.get_node("../StateComponent").get_scoped_id()


func spot(site, helper):
	return site.get_node(site.get(helper)).global_position


func action_ids(site):
	return site.get_effective_profile().actions.map(func(action): return action.id)


func test_one_undo_leaves_the_file_as_it_was_and_redo_keeps_the_id():
	for level in [level_3d([player_3d()]), level_2d([make("CharacterBody2D", "Hero")])]:
		var root = await edit("level" + level.get_class(), level)
		var before = await save()
		var options = {
			player = root.get_node("Hero"),
			mark_level = true,
			settings = {"wsrf/respawn/start_is_checkpoint": true}
		}
		var site = make_site(root, RestSite.PRESET_SANCTUARY, options)
		await frames(2)
		var id = id_of(site)
		assert_ne(id, "")
		assert_has(FileAccess.get_file_as_string("res://project.godot"), "start_is_checkpoint=true")
		var after = await save()
		assert_has(after, 'type="WSRFWorld"')
		await undo()
		assert_eq(await save(), before)
		assert_false("start_is_checkpoint" in FileAccess.get_file_as_string("res://project.godot"))
		await redo()
		assert_eq(id_of(site), id)
		assert_eq(await save(), after)
		await undo()


func test_a_change_marks_the_scene_as_modified():
	var root = await edit("level", level_3d())
	var tabs = find_type("TabBar", find_type("EditorSceneTabs")[0])[0]
	assert_false("(*)" in tabs.get_tab_title(tabs.current_tab))
	make_site(root)
	await frames(3)
	assert_has(tabs.get_tab_title(tabs.current_tab), "(*)")


func test_a_3d_site_has_its_parts_in_the_right_places():
	var root = await edit("level", level_3d([player_3d()]))
	statue(root).rotation.y = PI / 2
	statue(root).scale = Vector3(2, 2, 2)
	root.get_node("Hero").add_to_group("player")
	var site = make_site(root)
	assert_eq([site.display_name, site.region], ["Old Statue", "*"])
	var component = statue(root).get_node("StateComponent")
	assert_eq(component.persistence, StateComponent.PERSISTENCE_PERSISTENT)
	for helper in ["respawn_point", "arrival_point"]:
		var marker = site.get_node(site.get(helper))
		assert_near(marker.global_position.x, 1.9, 0.01, "in front, a body's width clear")
		assert_near(marker.global_position.y, 0.9, 0.02, "the player's feet on the floor")
		assert_near(marker.global_basis.get_scale(), Vector3.ONE)
	assert_ne(spot(site, "respawn_point"), spot(site, "arrival_point"))
	var area = site.get_node(site.proximity_area)
	assert_eq([area.collision_layer, area.collision_mask], [0, 0xFFFFFFFF])
	assert_near(area.get_child(0).shape.size, Vector3(4.6, 6.6, 4.6), 0.02)
	var view = site.get_node(site.thumbnail_view)
	var to_statue = view.global_position.direction_to(statue(root).global_position)
	assert_near(-view.global_basis.z, to_statue)


func test_markers_avoid_walls_and_drops_of_every_kind():
	var csg = {size = Vector3(6, 4, 3), position = Vector3(0, 1, 2.2), use_collision = true}
	var mesh = block_3d("Wall", Vector3(6, 4, 3), Vector3(0, 1, 2.2))
	mesh.get_node("Shape").shape = mesh.get_node("Mesh").mesh.create_trimesh_shape()
	var grid = make("GridMap", "Grid", [], {mesh_library = MeshLibrary.new()})
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D().scaled(Vector3.ONE * 2)])
	grid.position.z = 0.7
	for x in [-1, 0]:
		grid.set_cell_item(Vector3i(x, 0, 0), 0)
	var ledge = level_3d()
	ledge.get_node("Floor").position.z = -9.2
	var levels = [
		level_3d([make("CSGBox3D", "Wall", [], csg)]), level_3d([mesh]), level_3d([grid]), ledge
	]
	for at in levels.size():
		var root = await edit("level%d" % at, levels[at])
		var site = make_site(root)
		for helper in ["respawn_point", "arrival_point"]:
			assert_near(spot(site, helper).x, 1.5, 0.01, "level %d" % at)
			assert_near(spot(site, helper).y, 0.0, 0.02, "level %d" % at)


func test_2d_markers_stand_beside_an_actor_on_a_floor_and_below_one_seen_from_above():
	var root = await edit("side", level_2d([block_2d("Wall", Vector2(60, 200), Vector2(555, 300))]))
	var site = make_site(root)
	assert_near(spot(site, "respawn_point"), Vector2(452, 400), 0.2)
	assert_true(site.get_node(site.thumbnail_view).size.y > 64)

	var above = level_2d()
	above.get_node("Floor").free()
	site = make_site(await edit("above", above))
	assert_true(spot(site, "respawn_point").y > 400 + 32)


func test_tiles_count_as_ground():
	var tiles = TileSet.new()
	tiles.add_physics_layer()
	var atlas = TileSetAtlasSource.new()
	atlas.texture = PlaceholderTexture2D.new()
	atlas.texture.size = Vector2(16, 16)
	atlas.use_texture_padding = false
	tiles.add_source(atlas)
	atlas.create_tile(Vector2i.ZERO)
	var tile = atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	var square = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	tile.set_collision_polygon_points(0, 0, square)
	var layer = make("TileMapLayer", "Tiles", [], {tile_set = tiles})
	for x in range(24, 33):
		layer.set_cell(Vector2i(x, 26), 0, Vector2i.ZERO)
	var level = level_2d([layer])
	level.get_node("Floor").free()
	var site = make_site(await edit("level", level))
	assert_near(spot(site, "respawn_point"), Vector2(452, 416), 0.2)


func test_a_selection_of_instances_is_one_step_and_leaves_their_scene_alone():
	var source = scene("statue", block_3d("Statue", Vector3.ONE, Vector3.ZERO))
	var text = FileAccess.get_file_as_string(source)
	var region = make("WSRFRegion", "Crypt", [make(source, "B")], {regions = ["Castle.Crypt"]})
	var root = await edit("level", level_3d([make(source, "A"), region]))
	var before = await save()
	var sites = WSRFEditor.make_rest_site([root.get_node("A"), root.get_node("Crypt/B")])
	assert_eq(sites.map(func(site): return site.region), ["*", "Castle.Crypt"])
	assert_ne(id_of(sites[0]), id_of(sites[1]))
	assert_eq((await save()).count('type="RestSite"'), 2)
	assert_eq(FileAccess.get_file_as_string(source), text)
	await undo()
	assert_eq(await save(), before)


func test_a_component_inside_an_instance_is_reused_and_its_change_is_saved():
	var source = scene("lamp", make("Node3D", "Lamp", [state()]))
	var root = await edit("level", level_3d([make(source, "Lamp")]))
	var before = await save()
	WSRFEditor.make_rest_site([root.get_node("Lamp")])
	await undo()
	assert_eq(await save(), before)
	await redo()
	var components = find_type("StateComponent", await reopen())
	assert_eq(components.map(func(one): return one.persistence), [1])


func test_what_cannot_be_done_is_refused_with_its_reason():
	var root = await edit("level", level_3d([make("Node", "Plain")]))
	make_site(root)
	var before = await save()
	var stray = Node3D.new()
	assert_eq(
		WSRFEditor.make_rest_site([statue(root), root.get_node("Plain"), stray, null]).size(), 0
	)
	assert_eq(WSRFEditor.make_rest_site([root.get_node("Floor")], "bonfire").size(), 0)
	assert_eq(WSRFEditor.add_state([statue(root)], 99).size(), 0)
	assert_eq(await WSRFEditor.capture_thumbnail(statue(root)), "")
	stray.free()
	expect_warning("OldStatue: it is a rest site already")
	expect_warning("Plain: it is neither a 2D nor a 3D node")
	expect_warning("it is no node of the edited scene", 2)
	expect_warning("bonfire is neither")
	expect_warning("99 is no StateComponent.PRESET_ constant")
	expect_warning("needs a display")
	assert_eq(await save(), before)


func test_a_site_takes_its_set_up_from_a_preset_a_site_or_a_profile():
	var names = ["A", "B", "C", "D"]
	var root = await edit("level", level_3d(names.map(func(name): return make("Node3D", name))))
	var profile = write_profile()
	var waypoint = make_site(root, RestSite.PRESET_WAYPOINT)
	var like = WSRFEditor.make_rest_site([root.get_node("A")], waypoint)[0]
	assert_eq(action_ids(like), ["fast_travel", "leave"])
	assert_ne(like.actions[0], waypoint.actions[0])
	var linked = WSRFEditor.make_rest_site([root.get_node("B")], profile)[0]
	var copied = WSRFEditor.make_rest_site([root.get_node("C")], profile, {link = false})[0]
	var follower = WSRFEditor.make_rest_site([root.get_node("D")], linked)[0]
	profile.can_rest = true
	var rests = func(site): return site.get_effective_profile().can_rest
	assert_eq([linked, copied, follower].map(rests), [true, false, true])
	assert_eq(action_ids(copied), ["save", "leave"])


func test_apply_preset_and_save_as_profile_can_each_be_undone():
	var root = await edit("level", level_3d())
	var site = make_site(root, RestSite.PRESET_WAYPOINT)
	var before = await save()
	var profile = WSRFEditor.save_profile(site, game + "way.tres")
	assert_eq(site.profile, profile)
	assert_false(profile.is_respawn_point)
	var linked = await save()
	assert_has(linked, "profile_path")
	WSRFEditor.apply_preset([statue(root)], RestSite.PRESET_CHECKPOINT)
	assert_eq(site.profile, null)
	assert_eq(action_ids(site), [])
	await undo()
	assert_eq(await save(), linked)
	await undo()
	assert_eq(await save(), before)


func test_add_state_is_one_step_and_changes_a_component_that_is_there():
	var root = await edit(
		"level", level_3d([make("Node2D", "Bat", [state()]), make("Control", "Hud")])
	)
	var before = await save()
	var actors = [statue(root), root.get_node("Bat"), root.get_node("Hud")]
	var components = WSRFEditor.add_state(actors, StateComponent.PRESET_ENEMY)
	assert_eq(find_type("StateComponent", root).size(), 3)
	for component in components:
		assert_eq(component.memory, StateComponent.MEMORY_DESTROYED)
		assert_ne(component.stable_id, "")
	await undo()
	assert_eq(await save(), before)


func test_an_ending_is_proposed_only_for_what_never_frees_itself():
	var cases = {
		"signal damage_taken\nsignal died\nvar hp := 9": "died",
		"var hp := 9": "hp <= 0",
		"var taken := false\nfunc take():\n\t$Mesh.queue_free()": "taken",
		"func take():\n\thide()": "not visible",
		"var hp := 9\nfunc die():\n\tqueue_free()": "",
		"var hp := 9\n# queue_free() is for later": "hp <= 0",
	}
	var actors = []
	for source in cases:
		var code = script("actor%d" % actors.size(), "extends Node3D\n" + source)
		actors.append(make("Node3D", "Actor%d" % actors.size(), [], {script = code}))
	var health = make(
		"Node", "Health", [], {script = script("hp", "extends Node\nsignal depleted")}
	)
	var root = await edit(
		"level", make("Node3D", "Level", actors + [make("Node3D", "Ogre", [health])])
	)
	var components = WSRFEditor.add_state(root.get_children(), StateComponent.PRESET_BOSS)
	var proposed = components.map(func(component): return component.consumed_when)
	assert_eq(proposed, cases.values() + ["Health:depleted"])


func test_a_player_is_proposed_its_belongings_and_hud_calls():
	var root = await edit("level", level_3d([player_3d()]))
	var dialog = await command(Commands.Id.ADD_STATE, [root.get_node("Hero")])
	dialog.choose(StateComponent.PRESET_PLAYER)
	assert_true(find_button("coins", dialog).button_pressed)
	find_type("FoldableContainer", dialog)[0].expand()
	await frames(2)
	assert_false(find_button("health", dialog).button_pressed)
	find_button("max_health", dialog).button_pressed = true
	dialog.get_ok_button().pressed.emit()
	var component = root.get_node("Hero/StateComponent")
	assert_true(component.is_player)
	assert_eq(Array(component.persistent_properties), ["coins", "max_health"])
	var calls = [
		'emit_signal("health_changed", health, max_health)', 'emit_signal("coins_changed")'
	]
	assert_eq(Array(component.after_restore), calls)


func test_add_state_offers_the_scene_that_instances_come_from():
	var source = scene("bat", make("Node3D", "Bat"))
	var root = await edit("level", level_3d([make(source, "A"), make(source, "B")]))
	var dialog = await command(Commands.Id.ADD_STATE, [root.get_node("A"), root.get_node("B")])
	dialog.choose(StateComponent.PRESET_TRAP)
	find_button("Add in bat.tscn…", dialog).pressed.emit()
	await frames(5)
	find_scripted("state_chooser.gd").get_ok_button().pressed.emit()
	assert_has(await save(), "behavior_preset = %d" % StateComponent.PRESET_TRAP)
	await edit("level")
	assert_eq(find_type("StateComponent", await reopen()).size(), 2)


func test_the_chooser_offers_the_first_steps_only_once():
	var root = await edit("level", level_3d([player_3d(), make("Node3D", "Well")]))
	var main_scene = ProjectSettings.get_setting("application/run/main_scene")
	ProjectSettings.set_setting("application/run/main_scene", "")
	var profile = write_profile()
	await scan()
	var dialog = await command(Commands.Id.MAKE_SITE, [statue(root)])
	assert_true(find_button("Mark the player", dialog).button_pressed)
	dialog.get_ok_button().pressed.emit()
	await frames(2)
	assert_true(root.get_node("Hero/StateComponent").is_player)
	assert_true(root.has_node("WSRFWorld"))
	assert_true(ProjectSettings.get_setting("wsrf/game/continue_on_start"))
	assert_false(ProjectSettings.get_setting("wsrf/respawn/start_is_checkpoint"))
	ProjectSettings.set_setting("wsrf/game/continue_on_start", false)
	ProjectSettings.set_setting("application/run/main_scene", main_scene)
	ProjectSettings.save()

	dialog = await command(Commands.Id.MAKE_SITE, [root.get_node("Well")])
	assert_eq(find_type("CheckBox", dialog).filter(func(box): return box.visible), [])
	dialog.choose(statue(root).get_node("RestSite"))
	assert_eq(dialog.chosen(), statue(root).get_node("RestSite"))
	dialog.choose(profile)
	find_type("LineEdit", dialog).filter(func(line): return line.text == "*")[0].text = "Cave"
	dialog.get_ok_button().pressed.emit()
	var site = root.get_node("Well/RestSite")
	assert_eq([site.profile, site.region], [profile, "Cave"])


func test_the_start_is_offered_as_a_checkpoint_only_to_a_game_that_calls_respawn():
	var root = await edit("level", level_3d())
	for method in ["report_death", "respawn"]:
		script("death", "extends Node\nfunc die():\n\tWSRF.%s()" % method)
		var dialog = await command(Commands.Id.MAKE_SITE, [statue(root)])
		var box = find_button("Respawn at the start until there is a checkpoint", dialog)
		assert_eq(box != null, method == "respawn")
		dialog.hide()


func test_interaction_can_be_left_to_a_game_that_uses_the_key_on_the_node():
	var key = InputEventKey.new()
	key.physical_keycode = KEY_E
	ProjectSettings.set_setting("input/use", {deadzone = 0.5, events = [key]})
	script("hands", 'extends Node\nfunc _input(event):\n\treturn event.is_action_pressed("use")')
	var sources = {
		Reads = 'func _process(_d):\n\treturn Input.is_action_just_pressed(&"interact")',
		Answers = "func activate(_player):\n\tpass",
		Jumps = '# No interaction.\nfunc _process(_d):\n\treturn Input.is_action_pressed("jump")',
	}
	var nodes = []
	for name in sources:
		nodes.append(
			make("Node3D", name, [], {script = script(name, "extends Node3D\n" + sources[name])})
		)
	var root = await edit("level", level_3d(nodes))
	var profile = write_profile()
	await scan()
	for name in sources:
		var dialog = await command(Commands.Id.MAKE_SITE, [root.get_node(str(name))])
		var box = find_button("Leave interaction to the game", dialog)
		if assert_eq(box != null, name != &"Jumps", name) and box:
			box.button_pressed = true
			dialog.choose(profile if name == &"Reads" else RestSite.PRESET_BONFIRE)
			dialog.get_ok_button().pressed.emit()
			assert_false(
				root.get_node(name + "/RestSite").get_effective_profile().built_in_interaction
			)
			await undo()
		else:
			dialog.hide()


func test_a_load_at_the_start_is_not_proposed_where_it_would_skip_a_title_screen():
	var root = await edit("level", level_3d())
	var title = scene("title", make("Control", "Title"))
	for main_scene in [title, root.scene_file_path]:
		ProjectSettings.set_setting("application/run/main_scene", main_scene)
		var dialog = await command(Commands.Id.MAKE_SITE, [statue(root)])
		var box = find_button("Continue from the save when the game starts", dialog)
		assert_eq(box.button_pressed, main_scene != title)
		dialog.hide()


func test_the_site_works_in_the_game_and_its_view_is_no_camera():
	for level in [level_3d([player_3d()]), level_2d()]:
		var root = await edit("level" + level.get_class(), level)
		make_site(root, RestSite.PRESET_CHECKPOINT, {player = root.get_node_or_null("Hero")})
		await save()
		await scan()
		await in_new_process("play", [root.scene_file_path])


func play(path):
	var level = await open_scene(path)
	assert_eq(get_viewport().get_camera_3d(), null)
	assert_eq(get_viewport().get_camera_2d(), null)
	if level is Node3D:
		var hero = level.get_node("Hero")
		hero.position = Vector3(1.5, 0.9, 0)
		await until(func(): return WSRF.get_checkpoint() != "")
		hero.position = Vector3(8, 0.9, 8)
		hero.coins = 5
		hero.hurt()
		assert_true((await WSRF.respawn().wait()).ok)
		await physics_frames(10)
		assert_near(hero.position, level.get_node("OldStatue/RespawnPoint").global_position, 0.05)
		assert_eq([hero.health, hero.coins], [3, 5])

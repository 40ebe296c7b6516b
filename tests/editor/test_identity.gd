@tool
extends "base.gd"

# needs: editor
# The addon's plugin is off here: IDs must not depend on it.


func chest_scene():
	var source := "extends Node3D\nvar is_open := false\n"
	var values = {behavior_preset = StateComponent.PRESET_PERMANENT_SHORTCUT}
	return scene(
		"chest", make("Node3D", "Chest", [state(values)], {script = script("chest", source)})
	)


## One actor built in the level, and one that is an instance.
func open_level():
	var chest = chest_scene()
	var built = make("Node3D", "Built", [state()], {script = load(game + "chest.gd")})
	var parts = [built, make(chest, "Placed"), make("Node3D", "Cellar")]
	await edit("level", make("Node3D", "Level", parts))
	return await reopen()


func id_of(actor):
	return actor.get_node("State").get_scoped_id()


func ids_in(root):
	return find_type("StateComponent", root).map(func(component): return component.get_scoped_id())


func assert_distinct(root, count):
	var seen = {}
	for id in ids_in(root):
		seen[id] = true
	assert_eq(seen.size(), count)
	assert_false("" in seen)


func drag(node, onto):
	await select([node])
	find_type("SceneTreeEditor", dock())[0].emit_signal(
		"nodes_rearranged", [node.get_path()], onto.get_path(), 0
	)
	await frames(3)
	assert_eq(node.get_parent(), onto)


func test_a_new_component_gets_an_id_that_lasts():
	assert_false(EditorInterface.is_plugin_enabled("wsrf"))
	var root = await edit("level", level_3d())
	var component = StateComponent.new()
	root.get_node("OldStatue").add_child(component, true)
	component.owner = root
	await frames(2)
	var id = component.stable_id
	assert_eq(id.length(), 36)
	root = await reopen()
	assert_eq(root.get_node("OldStatue/StateComponent").stable_id, id)


func test_opening_and_saving_changes_no_line():
	var chest = chest_scene()
	var faulty = [
		make("Node", "Nameless", [state({stable_id = ""})]),
		make("Node", "Twin", [state({stable_id = "same"})]),
		make("Node", "Other", [state({stable_id = "same"})])
	]
	await edit("level", make("Node3D", "Level", [make(chest, "A"), make(chest, "B")] + faulty))
	var first = await save()
	assert_false("_wsrf_key" in first)
	assert_eq(first.count('stable_id = "same"'), 2)
	assert_eq(first.count("stable_id"), 2)
	await reopen()
	assert_eq(await save(), first)


func test_a_duplicate_has_its_own_identity_through_undo_and_redo():
	var root = await open_level()
	var before = ids_in(root)
	await select([root.get_node("Built"), root.get_node("Placed")])
	await control(KEY_D)
	assert_distinct(root, 4)
	assert_eq([id_of(root.get_node("Built")), id_of(root.get_node("Placed"))], before)
	var after = ids_in(root)
	await undo()
	assert_eq(ids_in(root), before)
	await redo()
	assert_eq(ids_in(root), after)
	assert_false("_wsrf_key" in await save(), "each path still gives its key")
	assert_eq(ids_in(await reopen()), after)


func test_cut_and_paste_keeps_an_identity_and_each_copy_has_its_own():
	var root = await open_level()
	for name in ["Built", "Placed"]:
		var id = id_of(root.get_node(name))
		await select([root.get_node(name)])
		await control(KEY_X)
		assert_false(root.has_node(name))
		await select([root.get_node("Cellar")])
		await control(KEY_V)
		assert_eq(id_of(root.get_node("Cellar/" + name)), id)

		await select([root.get_node("Cellar/" + name)])
		await control(KEY_C)
		for _copy in 2:
			await select([root])
			await control(KEY_V)
		assert_eq(id_of(root.get_node("Cellar/" + name)), id)
	assert_distinct(root, 6)
	var ids = ids_in(root)
	assert_eq(ids_in(await reopen()), ids)


func test_a_newcomer_does_not_take_the_old_name_of_a_renamed_instance():
	var root = await open_level()
	var id = id_of(root.get_node("Placed"))
	root.get_node("Placed").name = "Renamed"
	var newcomer = make(game + "chest.tscn", "Placed")
	root.add_child(newcomer)
	newcomer.owner = root
	root = await reopen()
	assert_eq(id_of(root.get_node("Renamed")), id)
	assert_distinct(root, 3)


func test_a_key_is_written_only_while_the_path_does_not_give_it():
	var root = await open_level()
	var first = await save()
	root.get_node("Placed").name = "Renamed"
	assert_has(await save(), 'metadata/_wsrf_key = "Placed"')
	root.get_node("Renamed").name = "Placed"
	assert_eq(await save(), first)


func test_a_chest_that_is_renamed_and_moved_after_a_save_is_still_open():
	var root = await open_level()
	var path = root.scene_file_path
	await scan()
	await in_new_process("open_the_chests", [path])
	for name in ["Built", "Placed"]:
		root.get_node(name).name = name + "Anew"
		await frames(3)
		await drag(root.get_node(name + "Anew"), root.get_node("Cellar"))
	root.get_node("Cellar").name = "Vault"
	await select([root.get_node("Vault/PlacedAnew")])
	await control(KEY_D)
	await save()
	var open = await in_new_process("list_open_chests", [path])
	assert_eq(open, ["BuiltAnew", "PlacedAnew"])


func open_the_chests(path):
	var level = await open_scene(path)
	level.get_node("Built").is_open = true
	level.get_node("Placed").is_open = true
	assert_true((await WSRF.quick_save().wait()).ok)


func list_open_chests(path):
	await open_scene(path)
	assert_true((await WSRF.quick_load().wait()).ok)
	var chests = get_tree().current_scene.get_node("Vault").get_children()
	return chests.filter(func(one): return one.is_open).map(func(one): return str(one.name))


func test_save_branch_as_scene_keeps_every_identity():
	var root = await open_level()
	for name in ["Built", "Placed"]:
		await drag(root.get_node(name), root.get_node("Cellar"))
	var ids = ids_in(root)
	await select([root.get_node("Cellar")])
	for dialog in find_type("EditorFileDialog", dock()):
		if dialog.get_parent() == dock():
			dialog.file_selected.emit(game + "cellar.tscn")
	await frames(3)
	assert_eq(root.get_node("Cellar").scene_file_path, game + "cellar.tscn")
	assert_eq(ids_in(root), ids)
	await control(KEY_D)
	root = await reopen()
	assert_eq(ids_in(root.get_node("Cellar")), ids)
	assert_distinct(root, 4)


func test_an_edit_of_the_instanced_scene_keeps_an_unsaved_rename_whole():
	var root = await open_level()
	var id = id_of(root.get_node("Placed"))
	root.get_node("Placed").name = "Renamed"
	var chest = await edit("chest")
	chest.position.x = 1
	await save()
	root = await edit("level")
	assert_eq(id_of(root.get_node("Renamed")), id)


func test_a_level_of_5000_actors_can_be_edited():
	var chest = load(chest_scene())
	var level = make("Node3D", "Level")
	for number in 5000:
		var actor = chest.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
		actor.name = "Chest%d" % number
		level.add_child(actor)
		actor.owner = level
	var root = await edit("level", level)
	await select([root.get_child(7)])
	await control(KEY_D)
	root.get_child(0).name = "First"
	assert_eq((await save()).count("_wsrf_key"), 1)
	assert_distinct(root, 5001)

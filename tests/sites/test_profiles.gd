extends "res://menu/fixture.gd"

## One property of each group, with a value that is not its default.
const DIVERGENCES := {
	RestSite.OVERRIDE_ACTIVATION: ["built_in_interaction", false],
	RestSite.OVERRIDE_REST: ["can_rest", false],
	RestSite.OVERRIDE_ACTIONS: ["actions", []],
	RestSite.OVERRIDE_TRAVEL: ["is_travel_origin", false],
	RestSite.OVERRIDE_RESPAWN: ["is_respawn_point", false],
	RestSite.OVERRIDE_SAVE: ["save_enabled", false],
	RestSite.OVERRIDE_PRESENTATION: ["activation_animation", "kneel"],
}


func write_linked_level() -> String:
	var root := Node2D.new()
	root.name = "Level"
	root.add_child(make_player())
	root.add_child(make_site("Camp"))
	DirAccess.make_dir_recursive_absolute(new_path(""))
	ResourceSaver.save(RestSiteProfile.new(), new_path("profile.tres"))
	root.get_node("Camp/RestSite").profile = load(new_path("profile.tres"))
	return write_scene(new_path("level.tscn"), root)


func rest_in(path: String, error := "") -> String:
	if error:
		expect_error(error)
	level = await open_scene(path)
	return (await level.get_node("Camp/RestSite").rest().wait()).code


func test_an_unopened_level_follows_an_edit_of_its_profile():
	var path := write_linked_level()
	var text := FileAccess.get_file_as_string(path)
	assert_false("ext_resource" in text)
	assert_eq(await in_new_process("rest_in", [path]), "ok")
	var profile = load(new_path("profile.tres"))
	profile.can_rest = false
	ResourceSaver.save(profile)
	assert_eq(await in_new_process("rest_in", [path]), "not_allowed")
	assert_eq(FileAccess.get_file_as_string(path), text)


func test_a_deleted_profile_is_an_error_and_no_fallback():
	var path := write_linked_level()
	DirAccess.remove_absolute(new_path("profile.tres"))
	assert_eq(await rest_in(path, "profile.tres is missing"), "broken_profile")
	camp = level.get_node("Camp/RestSite")
	assert_eq(camp.get_effective_profile(), null)
	assert_eq(camp.get_problems()[0].code, "broken_profile")
	assert_eq(WSRF.run_action(camp, "leave").result.code, "broken_profile")
	assert_false(WSRF.open_menu(camp))
	await walk_to(Vector2.ZERO, level.get_node("Player"))
	assert_eq(camp.get_state(), RestSite.STATE_UNDISCOVERED)
	camp.profile_path = ""
	assert_true((await camp.rest().wait()).ok)


func test_a_file_that_is_no_profile_is_an_error():
	expect_error("is not a RestSiteProfile")
	await open_camp()
	ResourceSaver.save(Curve.new(), new_path("curve.tres"))
	camp.profile_path = new_path("curve.tres")
	assert_eq(camp.activate().result.code, "broken_profile")
	await frames(2)


func test_a_profile_is_linked_by_its_uid():
	await open_camp()
	var uid := ResourceUID.create_id()
	ResourceSaver.save(RestSiteProfile.new(), new_path("first.tres"))
	ResourceSaver.set_uid(new_path("first.tres"), uid)
	ResourceUID.add_id(uid, new_path("first.tres"))
	camp.profile = load(new_path("first.tres"))
	assert_eq(camp.profile_path, ResourceUID.id_to_text(uid))
	DirAccess.rename_absolute(new_path("first.tres"), new_path("moved.tres"))
	ResourceUID.set_id(uid, new_path("moved.tres"))
	tower.profile_path = ResourceUID.id_to_text(uid)
	assert_eq(tower.profile.resource_path, new_path("moved.tres"))


func test_each_override_group_diverges_alone():
	await open_camp()
	camp.profile = RestSiteProfile.new()
	camp.actions.clear()
	for pair in DIVERGENCES.values().filter(func(one): return one[0] != "actions"):
		camp.set(pair[0], pair[1])
	for flag in DIVERGENCES:
		camp.local_overrides = flag
		var effective := camp.get_effective_profile()
		for other in DIVERGENCES:
			var pair: Array = DIVERGENCES[other]
			assert_eq(effective.get(pair[0]) == pair[1], other == flag, pair[0])
		var refusal = camp.rest().result
		assert_eq(refusal != null, flag == RestSite.OVERRIDE_REST)
		await settle()


func test_a_copy_keeps_no_link_and_shares_no_action():
	await open_camp()
	var profile := RestSiteProfile.new()
	profile.apply_preset(RestSite.PRESET_SAVE_POINT)
	camp.profile = RestSiteProfile.new()
	camp.copy_profile(profile)
	profile.can_rest = true
	profile.actions[0].label = "Changed"
	assert_eq([camp.profile, camp.can_rest, camp.actions[0].label], [null, false, "Save"])


func test_a_loaded_site_follows_its_profile():
	await open_lit_camp()
	tower.profile = RestSiteProfile.new()
	await frames(2)
	assert_eq(WSRF.get_menu_model(camp).destinations.size(), 1)
	tower.profile.is_travel_destination = false
	await frames(2)
	assert_eq(WSRF.get_menu_model(camp).destinations.size(), 0)

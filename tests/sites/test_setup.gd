extends WSRFTest
## A site's properties and presets, with no level around it.

const DEFAULTS := {
	discovery_mode = RestSite.DISCOVERY_PROXIMITY,
	activation_mode = RestSite.ACTIVATION_INTERACTION,
	built_in_interaction = true,
	rest_on_first_activation = false,
	open_menu_after_activation = false,
	checkpoint_on_return = false,
	can_rest = true,
	reset_on_rest = true,
	rest_transition = RestSite.TRANSITION_NEXT_FRAME,
	abort_on_reset_failure = false,
	is_travel_origin = true,
	is_travel_destination = true,
	travel_sets_checkpoint = true,
	reset_on_travel = false,
	travel_transition = RestSite.TRANSITION_NEXT_FRAME,
	is_respawn_point = true,
	reset_on_respawn = true,
	roll_back_on_respawn = false,
	respawn_transition = RestSite.TRANSITION_NEXT_FRAME,
	save_enabled = true,
	save_on_activation = true,
	save_on_rest = true,
	save_on_travel = true,
	save_on_respawn = false,
	show_messages = true,
}
const SHUT := {can_rest = false, is_travel_origin = false, is_travel_destination = false}

var site := RestSite.new()


func after_each():
	site.free()


func ids(holder) -> Array:
	return Array(holder.actions).map(func(action): return action.id)


func differences(holder) -> Dictionary:
	var found := {}
	for property in DEFAULTS:
		if holder.get(property) != DEFAULTS[property]:
			found[property] = holder.get(property)
	return found


func has_usage(property: String, flag: int) -> bool:
	var listed := site.get_property_list().filter(func(item): return item.name == property)
	return listed[0].usage & flag != 0


func save_and_load() -> String:
	var path := write_scene("res://made/%d.tscn" % site.get_instance_id(), site)
	site = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	return FileAccess.get_file_as_string(path)


func test_each_preset_on_a_site_and_on_a_profile():
	var by_touch := {
		activation_mode = RestSite.ACTIVATION_PROXIMITY,
		built_in_interaction = false,
		checkpoint_on_return = true,
	}
	var presets := {
		RestSite.PRESET_CHECKPOINT: [SHUT.merged(by_touch), []],
		RestSite.PRESET_SAVE_POINT: [SHUT, ["save", "leave"]],
		RestSite.PRESET_WAYPOINT:
		[{can_rest = false, is_respawn_point = false}, ["fast_travel", "leave"]],
		RestSite.PRESET_SANCTUARY:
		[{reset_on_rest = false}, ["rest", "fast_travel", "save", "leave"]],
		RestSite.PRESET_BONFIRE: [{}, ["rest", "fast_travel", "leave"]],
	}
	for holder in [site, RestSiteProfile.new()]:
		assert_eq([differences(holder), ids(holder)], presets[RestSite.PRESET_BONFIRE])
		holder.activation_message = "Mine"
		for preset in presets:
			holder.apply_preset(preset)
			assert_eq([differences(holder), ids(holder)], presets[preset])
		assert_eq(holder.activation_message, "Mine")


func test_edits_after_a_preset_survive_the_scene_file():
	site.name = "Site"
	site.apply_preset(RestSite.PRESET_CHECKPOINT)
	site.can_rest = true
	site.save_on_respawn = true
	var before := differences(site)
	save_and_load()
	assert_eq(differences(site), before)
	assert_eq(ids(site), [])


func test_default_actions_are_stored_only_once_edited_and_never_shared():
	site.name = "Site"
	assert_eq(site.actions.size(), 3)
	assert_false("RestSiteAction" in save_and_load())
	site.actions[0].label = "Sleep"
	save_and_load()
	assert_eq(site.actions[0].label, "Sleep")
	assert_eq(RestSiteProfile.new().actions[0].label, "Rest")


func test_a_number_that_is_no_constant_changes_nothing():
	expect_error("RestSite.activation_mode was given a number")
	expect_error("RestSite.apply_preset was given a number")
	site.activation_mode = 9
	site.apply_preset(-1)
	assert_eq(differences(site), {})


func test_unused_properties_are_hidden_but_kept():
	assert_true(has_usage("reset_on_rest", PROPERTY_USAGE_EDITOR))
	site.can_rest = false
	assert_false(has_usage("reset_on_rest", PROPERTY_USAGE_EDITOR))
	assert_true(has_usage("reset_on_rest", PROPERTY_USAGE_STORAGE))


func test_inherited_groups_are_read_only():
	assert_false(has_usage("can_rest", PROPERTY_USAGE_READ_ONLY))
	site.profile = RestSiteProfile.new()
	site.local_overrides = RestSite.OVERRIDE_SAVE
	assert_true(has_usage("can_rest", PROPERTY_USAGE_READ_ONLY))
	assert_false(has_usage("save_enabled", PROPERTY_USAGE_READ_ONLY))


func test_a_profile_with_no_file_is_stored_inside_the_scene():
	site.name = "Site"
	site.profile = RestSiteProfile.new()
	site.profile.can_rest = false
	save_and_load()
	assert_eq(site.profile_path, "")
	assert_false(site.get_effective_profile().can_rest)


func test_problems_have_codes_and_a_bad_query_has_its_column():
	assert_eq(site.get_problems(), [])
	site.region = " "
	site.actions[1].id = "rest"
	site.actions[2].blocked_tags = "A and or B"
	site.actions.append(null)
	var problems := Array(site.get_problems())
	var codes := problems.map(func(problem): return problem.code)
	assert_eq(codes, ["no_region", "duplicate_action_id", "bad_tag_query", "empty_action_id"])
	assert_eq(problems[2].column, 7)
	assert_has(problems[2].message, "column 7")


func test_a_site_loads_and_instantiates_on_a_thread():
	# needs: threads
	var profile := RestSiteProfile.new()
	profile.can_rest = false
	ResourceSaver.save(profile, "res://threaded.tres")
	site.name = "Site"
	site.apply_preset(RestSite.PRESET_SAVE_POINT)
	site.profile_path = "res://threaded.tres"
	write_scene("res://threaded.tscn", site)
	var thread := Thread.new()
	thread.start(func(): return load("res://threaded.tscn").instantiate())
	await until(func(): return not thread.is_alive())
	site = thread.wait_to_finish()
	assert_eq(ids(site), ["save", "leave"])
	assert_eq(differences(site.get_effective_profile()), {can_rest = false})

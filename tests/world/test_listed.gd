extends "base.gd"
## Properties that an instance lists, or hides, by itself.

const HIDING := """
	@export var follows := false
	@export var target: Node2D
	@export var ammo := 5
	func _validate_property(property):
		if property.name in ["target", "ammo"] and not follows:
			property.usage = %s
"""
const AMOUNT := "settings/%d/amount"


func rig(title: String, preset: int, modifier: Node, setup := {}) -> Node:
	var skeleton := make("Skeleton3D", "Rig", {}, [modifier])
	for bone in ["Hip", "Knee", "Foot"]:
		skeleton.set_bone_parent(skeleton.add_bone(bone), skeleton.get_bone_count() - 2)
		skeleton.set_bone_rest(skeleton.get_bone_count() - 1, Transform3D(Basis(), Vector3.DOWN))
	return make("Node3D", title, {}, [skeleton, state(preset, setup)])


func aim(count: int) -> Node:
	return make("AimModifier3D", "Aim", {setting_count = count, active = false})


func amounts(title: String) -> Array:
	var modifier := here(title + "/Rig/Aim")
	return range(modifier.setting_count).map(func(at): return modifier.get(AMOUNT % at))


func change_aims() -> void:
	here("One/Rig/Aim").setting_count = 3
	here("One/Rig/Aim").set(AMOUNT % 2, 0.25)
	here("Two/Rig/Aim").set(AMOUNT % 1, 0.5)
	here("Three/Rig/Aim").setting_count = 1


func play_aims(preset: int) -> void:
	var third := aim(3)
	third.set(AMOUNT % 2, 0.75)
	await play(
		[rig("One", preset, aim(1)), rig("Two", preset, aim(2)), rig("Three", preset, third)]
	)


func test_settings_are_reset_though_their_number_changed():
	await play_aims(ENEMY)
	change_aims()
	assert_eq(counts(await rest()), [3, 0, 0, 0])
	assert_eq(["One", "Two", "Three"].map(amounts), [[1.0], [1.0, 1.0], [1.0, 1.0, 0.75]])


func test_settings_are_saved_though_their_number_changed():
	await play_aims(SHORTCUT)
	change_aims()
	var changed := [[1.0, 1.0, 0.25], [1.0, 0.5], [1.0]]
	await save()
	await leave_and_return()
	assert_eq(["One", "Two", "Three"].map(amounts), changed)
	here("Two/Rig/Aim").setting_count = 0
	here("One/Rig/Aim").setting_count = 0
	await load_save()
	assert_eq(["One", "Two", "Three"].map(amounts), changed)


func test_a_path_names_one_setting():
	var setup := {persistent_properties = PackedStringArray(["Rig/Aim:" + AMOUNT % 0])}
	await play([rig("Two", ENEMY, aim(2), setup)])
	for at in 2:
		here("Two/Rig/Aim").set(AMOUNT % at, 0.5)
	await rest()
	assert_eq(amounts("Two"), [0.5, 1.0])


func test_a_save_reaches_only_what_the_instance_lists():
	await play_aims(SHORTCUT)
	change_aims()
	var text := JSON.stringify(WSRF.build_save_data())
	assert_has(text, "@listed/" + AMOUNT % 2)
	here("One/Rig/Aim").setting_count = 1
	expect_warning('the saved "Rig/Aim:process_priority" was skipped')
	text = text.replace("@listed/" + AMOUNT % 2, "@listed/process_priority")
	await WSRF.apply_save_data(JSON.parse_string(text)).wait()
	assert_eq(amounts("One"), [1.0, 1.0, 1.0])


func test_the_joints_of_a_spring_bone():
	var values := {
		"setting_count": 1,
		"settings/0/root_bone_name": "Hip",
		"settings/0/end_bone_name": "Foot",
	}
	var spring := func(): return make("SpringBoneSimulator3D", "Spring", values)
	await play([rig("Foe", ENEMY, spring.call()), rig("Kept", SHORTCUT, spring.call())])
	for title in ["Foe", "Kept"]:
		here(title + "/Rig/Spring").set_individual_config(0, true)
		here(title + "/Rig/Spring").set_joint_stiffness(0, 1, 3.0)
	await rest()
	await frames(2)
	assert_false(here("Foe/Rig/Spring").is_config_individual(0))
	assert_eq(here("Foe/Rig/Spring").get_joint_stiffness(0, 1), 1.0)
	await leave_and_return()
	assert_eq(here("Kept/Rig/Spring").get_joint_stiffness(0, 1), 3.0)


func test_joint_limits_follow_the_kind_of_joint():
	var cone := {"joint_type": PhysicalBone3D.JOINT_TYPE_CONE, "joint_constraints/swing_span": 30.0}
	await play(
		[
			rig("Kept", SHORTCUT, make("PhysicalBone3D", "Bone", {bone_name = "Hip"})),
			rig("Foe", ENEMY, make("PhysicalBone3D", "Bone", cone.merged({bone_name = "Hip"}))),
		]
	)
	here("Foe/Rig/Bone").joint_type = PhysicalBone3D.JOINT_TYPE_HINGE
	for property in cone:
		here("Kept/Rig/Bone").set(property, cone[property])
	await rest()
	assert_near(here("Foe/Rig/Bone").get("joint_constraints/swing_span"), 30.0)
	await leave_and_return()
	assert_near(here("Kept/Rig/Bone").get("joint_constraints/swing_span"), 30.0)


func test_entries_that_play_added_or_removed():
	var parts := func():
		var theme := Theme.new()
		theme.resource_local_to_scene = true
		theme.set_color("font_color", "Label", Color.RED)
		var moves := {a = animation(1, {}), b = animation(1, {})}
		return [animator(moves), make("Control", "Bar", {theme = theme})]
	await play([actor("Foe", ENEMY, {}, parts.call()), actor("Kept", SHORTCUT, {}, parts.call())])
	for title in ["Foe", "Kept"]:
		here(title + "/Animator").animation_set_next("a", "b")
		here(title + "/Bar").theme.clear_color("font_color", "Label")
		here(title + "/Bar").theme.set_constant("outline_size", "Label", 4)
	here("Foe/Animator").add_animation_library("sword", AnimationLibrary.new())
	var look := func(title):
		var own: Theme = here(title + "/Bar").theme
		var items := [
			own.has_color("font_color", "Label"), own.has_constant("outline_size", "Label")
		]
		return [here(title + "/Animator").animation_get_next("a")] + items
	assert_eq(counts(await rest()), [1, 0, 0, 1])
	assert_eq(look.call("Foe"), [&"", true, false])
	assert_false(here("Foe/Animator").has_animation_library("sword"))
	await leave_and_return()
	assert_eq(look.call("Kept"), [&"b", false, true])


func test_variables_that_validate_property_hides_on_one_instance():
	for usage in ["PROPERTY_USAGE_NO_EDITOR", "PROPERTY_USAGE_NONE"]:
		var hiding := script(HIDING % usage, "Node2D")
		var nodes := [actor("Prey", ENEMY)]
		for title in ["Idle", "Turret", "Follower"]:
			nodes.append(make("Node2D", title, {}, [] if title == "Follower" else [state(ENEMY)]))
			nodes[-1].set_script(hiding)
			nodes[-1].follows = title != "Idle"
			nodes[-1].target = nodes[0]
		await play(nodes)
		here("Idle").ammo = 0
		here("Turret").ammo = 0
		await kill("Prey")
		await rest()
		assert_eq([here("Idle").ammo, here("Turret").ammo], [5, 5], usage)
		assert_eq(here("Follower").target, here("Prey"), usage)


func test_a_hidden_variable_of_an_item_is_saved():
	var item := script(HIDING.replace("@export var target", "var target") % 0, "Resource")
	await play([actor("Chest", SHORTCUT, {script = "var item"})])
	here("Chest").item = item.new()
	here("Chest").item.ammo = 2
	await leave_and_return()
	assert_eq(here("Chest").item.ammo, 2)

extends "base.gd"
## Nodes of another extension, and scripts in another language.
# needs: other-extension

const IN_PLACE := {recreate = StateComponent.RECREATE_ONLY_IF_FREED}


func with_other_script(title: String, children := []) -> Node:
	var node := make("Node2D", title, {}, children)
	node.set_script(ClassDB.instantiate("OtherScript"))
	return node


func play_with(foe: Node) -> void:
	foe.exported = 5
	foe.unexported = 6
	foe.listed = 7
	foe.provoke()


func values_of(foe: Node) -> Array:
	return [foe.exported, foe.unexported, foe.listed, foe.get_anger()]


func test_a_node_of_another_extension_is_recreated():
	await play(
		[
			make("NativeFoe", "Foe", {exported = 2}, [state(ENEMY)]),
			actor("Host", ENEMY, {}, [make("NativeFoe", "Limb")]),
			actor("Plain", ENEMY, {}, [make("WSRFRegion", "Region", {region = "Crypt"})]),
		]
	)
	play_with(here("Foe"))
	play_with(here("Host/Limb"))
	assert_eq(counts(await rest()), [1, 2, 0, 0])
	assert_eq(values_of(here("Foe")), [2, 0, 0, 0])
	assert_eq(values_of(here("Host/Limb")), [0, 0, 0, 0])


func test_its_properties_are_restored_in_place_and_saved():
	await play(
		[
			make("NativeFoe", "Foe", {}, [state(ENEMY, IN_PLACE)]),
			make("NativeFoe", "Gate", {}, [state(SHORTCUT)]),
		]
	)
	var foe := here("Foe")
	play_with(foe)
	play_with(here("Gate"))
	foe.set_physics_process(true)
	await rest()
	assert_eq(values_of(foe), [0, 0, 0, 1])
	assert_false(foe.is_physics_processing())
	await leave_and_return()
	assert_eq(values_of(here("Gate")), [5, 6, 7, 0])


func test_an_ignored_branch_is_no_reason_to_recreate():
	var setup := {ignored_properties = PackedStringArray(["Limb:"])}
	await play([actor("Host", ENEMY, {}, [make("NativeFoe", "Limb")], setup)])
	assert_eq(counts(await rest()), [1, 0, 0, 0])


func test_a_script_in_another_language_is_recreated():
	var kept := {persistent_properties = PackedStringArray(["anger"])}
	await play(
		[
			with_other_script("Foe", [state(ENEMY)]),
			actor("Host", ENEMY, {}, [with_other_script("Brain")]),
			with_other_script("Nemesis", [state(ENEMY, kept)]),
		]
	)
	var paths := ["Foe", "Host/Brain", "Nemesis"]
	for path in paths:
		here(path).health = 1
		here(path).anger = 9
	assert_eq(counts(await rest()), [0, 3, 0, 0])
	var values := paths.map(func(path): return [here(path).health, here(path).anger])
	assert_eq(values, [[3, 0], [3, 0], [3, 9]])


func test_a_tracked_member_is_saved_though_it_is_not_listed():
	var tracked := {tracked_properties = PackedStringArray(["anger"])}
	await play([with_other_script("Gate", [state(SHORTCUT, tracked)])])
	here("Gate").health = 1
	here("Gate").anger = 9
	await save()
	here("Gate").anger = 2
	await load_save()
	assert_eq([here("Gate").health, here("Gate").anger], [1, 9])


func test_a_root_that_cannot_be_recreated_says_so():
	await open_scene(scene(with_other_script("Level", [state(TRAP)])))
	expect_warning(
		"is a level's root or an autoload, so it is restored in place. But it has a script"
	)
	here().health = 1
	await rest()
	await rest()
	assert_eq(here().health, 3)

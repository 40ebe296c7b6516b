extends WSRFTest
## The runner's own promises.

# needs: both-physics


func test_leaves_a_mess():
	add(Node.new()).name = "Litter"
	ProjectSettings.set_setting("wsrf/player/group", "heroes")
	InputMap.add_action("litter")
	write_file("user://litter/file", "text")
	get_tree().paused = true
	assert_true(FileAccess.file_exists("user://litter/file"))


func test_starts_clean():
	assert_eq(get_tree().current_scene.get_child_count(), 0)
	assert_eq(ProjectSettings.get_setting("wsrf/player/group"), "player")
	assert_false(InputMap.has_action("litter"))
	assert_false(DirAccess.dir_exists_absolute("user://litter"))
	assert_false(get_tree().paused)


func test_expects_messages():
	push_error("it broke")
	push_warning("it may break")
	expect_error("it broke")
	expect_warning("may break")


func test_writes_scenes_and_scripts():
	var root := Node.new()
	root.set_script(write_script("res://made/answer.gd", "extends Node\nvar answer = 42"))
	var scene = await open_scene(write_scene("res://made/level.tscn", root))
	assert_eq(scene.answer, 42)


func test_a_new_process_shares_files():
	write_file("user://note", "hello")
	var seen = await in_new_process("read_note", ["user://note"], {"wsrf/player/group": "heroes"})
	assert_eq(seen, ["hello", "heroes"])


func test_a_process_can_be_killed():
	var process := start_process("wait_for_ever")
	assert_true(await process.said("waiting"))
	process.kill()
	assert_false(process.is_running())


func test_every_kind_of_failure_fails():
	var process := start_process("go_wrong")
	await process.finished()
	assert_has(process.errors, "@@ fail")
	assert_has(process.errors, "expected [1.0] (Array), got [1] (Array)")
	assert_has(process.errors, "unexpected error: out of the blue")
	assert_has(process.errors, 'expected the warning "never comes"')
	assert_has(process.errors, "unexpected error: Attempt to call function 'free'")


func test_only_a_tests_own_assertions_count_as_checks():
	var verdicts := {
		only_fixtures_assert = "fail",
		only_opens_a_scene_and_waits = "fail",
		its_process_asserts_nothing = "fail",
		its_helper_asserts = "pass",
		its_process_asserts = "pass",
	}
	var arguments := ["--fixed-fps", "60", "--", "--test", "res://self/counting.gd"]
	var process := start_game(arguments + verdicts.keys())
	await process.finished()
	for method in verdicts:
		assert_has(process.errors, "@@ %s %s" % [verdicts[method], method])
	assert_eq(process.errors.count("FAILED"), 3, process.errors)
	assert_eq(process.errors.count("FAILED the test checked nothing"), 3)


func read_note(path):
	return [FileAccess.get_file_as_string(path), ProjectSettings.get_setting("wsrf/player/group")]


func wait_for_ever():
	print("waiting")
	await tree_exited


func go_wrong():
	assert_eq([1], [1.0])
	push_error("out of the blue")
	expect_warning("never comes")
	await frames()
	get_node_or_null("Nothing").free()

extends WSRFTest
## test_runner.gd runs these methods as tests, to see which of them count as checking something.


func before_each():
	assert_true(is_inside_tree())


func after_each():
	assert_true(is_inside_tree())


func only_fixtures_assert():
	pass


func only_opens_a_scene_and_waits():
	await open_scene("res://runner/empty.tscn")
	await until(is_inside_tree)


func its_process_asserts_nothing():
	await in_new_process("only_opens_a_scene_and_waits")


func its_helper_asserts():
	assert_is_running()


func its_process_asserts():
	await in_new_process("assert_is_running")


func assert_is_running():
	assert_true(is_inside_tree())

# needs: other-extension
extends WSRFTest
## The entry point that lets a library load in a trimmed engine. The second extension starts through
## it too, and asks this engine for methods that it really lacks.


func call_both_ways(type: String, method: String) -> Array:
	return ClassDB.class_call_static("NativeCaller", "call_both_ways", self, type, method)


func test_a_missing_method_is_no_error_until_it_is_called():
	assert_true(ClassDB.class_call_static("NativeCaller", "look_up", "Node5D", "get_class"))
	assert_true(ClassDB.class_call_static("NativeCaller", "look_up", "Node", "get_colour"))


func test_a_method_is_found_at_its_first_call():
	assert_eq(call_both_ways("Object", "get_class"), ["Node", "Node", false])


func test_a_method_is_found_on_any_thread():
	var results := []
	results.resize(8)
	var ask := func(index): results[index] = call_both_ways("Object", "get_class")
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(ask, 8))
	assert_eq(results.count(["Node", "Node", false]), 8)


func test_a_call_to_a_missing_method_names_it():
	assert_eq(call_both_ways("Node5D", "get_class"), ["", null, true])
	assert_eq(call_both_ways("Node", "get_colour"), ["", null, true])
	expect_error("lacks the method Node5D.get_class", 2)
	expect_error("lacks the method Node.get_colour", 2)
	expect_error('"mb" is null', 4)

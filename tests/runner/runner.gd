@tool
extends Node
## An autoload that runs the tests named on the command line, in a game or in the editor:
## `-- --test SCRIPT METHOD...`, or `-- --child SCRIPT METHOD ARGUMENTS` in a second process.
## It marks each test's output with `@@` lines, which `cargo xtask engine` reads.

const Slate := preload("slate.gd")


func _init() -> void:
	if OS.has_feature("web"):
		WSRFTestTab.join_page()
	# Wine sets APPDATA by itself, which would give every test file the same user://.
	if OS.has_environment("WSRF_APPDATA"):
		OS.set_environment("APPDATA", OS.get_environment("WSRF_APPDATA"))
		DirAccess.make_dir_recursive_absolute(OS.get_user_data_dir())


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() < 3:
		return
	if arguments[0] == "--test":
		_run_tests(arguments[1], arguments.slice(2))
	elif arguments[0] == "--child":
		_run_child(arguments[1], arguments[2], Marshalls.base64_to_variant(arguments[3]))


func _run_tests(path: String, methods: PackedStringArray) -> void:
	await _until_started()
	var script: GDScript = load(path)
	if script == null or not script.can_instantiate():
		push_error("%s did not load. An editor test needs @tool." % path)
		methods = []
	var slate := Slate.new(get_tree())
	for method in methods:
		var test := _begin(script, method)
		await _finish(test, _with_fixtures.bind(test, method))
		var verdict := test.verdict
		test.free()
		await slate.wipe()
		printerr("@@ %s %s" % ["pass" if verdict.close() else "fail", method])
	get_tree().quit()


func _run_child(path: String, method: String, arguments: Array) -> void:
	# Begun before the main scene is, so that it can expect what start-up logs.
	var test := _begin(load(path), method)
	await _until_started()
	var value = await _finish(test, Callable(test, method).bindv(arguments))
	var passed := test.verdict.close(false)
	var report := Marshalls.variant_to_base64({value = value, checks = test.verdict.checks})
	printerr("@@ %s %s" % ["pass" if passed else "fail", report])
	get_tree().quit()


func _until_started() -> void:
	await get_tree().process_frame
	if Engine.is_editor_hint():
		var files = Engine.get_singleton("EditorInterface").get_resource_filesystem()
		var quiet_frames := 0
		while quiet_frames < 20:
			await get_tree().process_frame
			quiet_frames = 0 if files.is_scanning() else quiet_frames + 1


func _begin(script: GDScript, method: String) -> WSRFTest:
	printerr("@@ begin ", method)
	var test: WSRFTest = script.new()
	add_child(test)
	return test


func _with_fixtures(test: WSRFTest, method: String) -> void:
	test.verdict.is_counting = false
	await test.call("before_each")
	test.verdict.is_counting = true
	await test.call(method)
	test.verdict.is_counting = false
	await test.call("after_each")


## Waits until `body` returns, fails with a script error or runs out of time.
func _finish(test: WSRFTest, body: Callable) -> Variant:
	var returned := []
	var started := Time.get_ticks_msec()
	_collect(body, returned)
	while returned.is_empty() and not test.verdict.has_script_error(test.get_script()):
		var limit := test.timeout_seconds * WSRFTest.slowness()
		if Time.get_ticks_msec() - started > limit * 1000:
			test.fail("timed out after %s s" % limit)
			break
		await get_tree().process_frame
	# A test that resumed from a signal is still inside that emission.
	await get_tree().process_frame
	return returned.pop_back()


func _collect(body: Callable, returned: Array) -> void:
	returned.append(await body.call())

@tool
class_name WSRFTest
extends Node
## The base of every engine test. Each `test_*` method runs on a new instance.

const Verdict := preload("verdict.gd")
## The settings that a second process starts with. project.godot names this file.
const PROCESS_SETTINGS := "res://process.cfg"

## Real seconds after which the test fails, on a platform that is not slow.
var timeout_seconds := 60.0
var verdict := Verdict.new()

var _processes: Array[WSRFTestProcess] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for process in _processes:
			process.kill()


func before_each():
	pass


func after_each():
	pass


func fail(message: String) -> bool:
	var place := ""
	for trace in Engine.capture_script_backtraces():
		for frame in trace.get_frame_count():
			var file := trace.get_frame_file(frame)
			if not file.begins_with("res://runner/"):
				place += "%s:%d: " % [file.get_file(), trace.get_frame_line(frame)]
	verdict.failures.append(place + message)
	return false


func assert_true(value, note := "") -> bool:
	return assert_eq(value, true, note)


func assert_false(value, note := "") -> bool:
	return assert_eq(value, false, note)


## Equal in value and in type, at any depth: 1 is not 1.0, and "a" is not &"a".
func assert_eq(actual, expected, note := "") -> bool:
	return _check(_same(actual, expected), "expected %s, got %s. %s", expected, actual, note)


func assert_ne(actual, other, note := "") -> bool:
	return _check(not _same(actual, other), "expected not %s, got %s. %s", other, actual, note)


## For numbers and vectors.
func assert_near(actual, expected, tolerance := 0.001, note := "") -> bool:
	var gap = actual - expected
	var distance: float = absf(gap) if gap is float or gap is int else gap.length()
	return _check(distance <= tolerance, "expected about %s, got %s. %s", expected, actual, note)


## For text, arrays and dictionaries.
func assert_has(container, item, note := "") -> bool:
	return _check(item in container, "expected %s in %s. %s", item, container, note)


## Asserts that exactly `times` errors containing `text` are logged during this test, before or
## after this call. With -1, at least one.
func expect_error(text: String, times := 1) -> void:
	verdict.count_checks(1)
	verdict.expected.append({kind = "error", text = text, times = times})


func expect_warning(text: String, times := 1) -> void:
	verdict.count_checks(1)
	verdict.expected.append({kind = "warning", text = text, times = times})


## The texts logged so far in this test. The kind is "error", "warning" or "print".
func logged(kind: String) -> Array:
	var entries := verdict.logger.entries().filter(func(entry): return entry.kind == kind)
	return entries.map(func(entry): return entry.text)


func frames(count := 1) -> void:
	for _frame in count:
		await get_tree().process_frame


## Returns outside the physics step.
func physics_frames(count := 1) -> void:
	for _frame in count:
		await get_tree().physics_frame
	await get_tree().process_frame


## Waits until `condition` holds, and fails if that takes more than `seconds` of real time.
func until(condition: Callable, seconds := 20.0) -> bool:
	var deadline := Time.get_ticks_msec() + seconds * slowness() * 1000
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			return fail("waited in vain for a condition")
		await get_tree().process_frame
	return true


## By how much this platform multiplies every time limit.
static func slowness() -> int:
	return ProjectSettings.get_setting("tests/slowness", 1)


## Adds a node to the current scene, which is freed after the test.
func add(node: Node) -> Node:
	get_tree().current_scene.add_child(node)
	return node


## Changes the scene as a game does, and returns its root once deferred set-up has run.
func open_scene(path: String) -> Node:
	var error := get_tree().change_scene_to_file(path)
	if error != OK:
		fail("could not open %s: %s" % [path, error_string(error)])
	await get_tree().scene_changed
	await frames(2)
	return get_tree().current_scene


## Writes a file, and returns its path. Each test file has its own copy of res://.
func write_file(path: String, text: String) -> String:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	if ResourceLoader.has_cached(path):
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	return path


func write_script(path: String, source: String) -> GDScript:
	return load(write_file(path, source.dedent()))


## How to instantiate a scene that `write_scene` will save inside another. An export has no edit
## state, so there the outer scene repeats the values of the instance's root.
static func edit_state() -> PackedScene.GenEditState:
	if OS.has_feature("editor"):
		return PackedScene.GEN_EDIT_STATE_INSTANCE
	return PackedScene.GEN_EDIT_STATE_DISABLED


## Saves `root` as a scene, frees it and returns the path. Nodes with no owner become its own.
func write_scene(path: String, root: Node) -> String:
	for node in root.find_children("*", "", true, false):
		if node.owner == null:
			node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	ResourceSaver.save(scene, path)
	if ResourceLoader.has_cached(path):
		scene.take_over_path(path)
	return path


## Runs a method of this script in a new game process that shares res:// and user://, and returns
## what it returned. Its checks and failures count as this test's. `settings` are project settings
## for its start.
func in_new_process(method: String, arguments := [], settings := {}) -> Variant:
	var process := start_process(method, arguments, settings)
	await process.finished()
	DirAccess.remove_absolute(PROCESS_SETTINGS)
	var result := process.errors.get_slice("@@ pass ", 1).get_slice("\n", 0).strip_edges()
	if "@@ pass " not in process.errors or process.exit_code != 0 or process.trouble():
		var log_text := (process.output + process.errors).indent("  | ")
		fail("%s failed in its process (exit code %d):\n%s" % [method, process.exit_code, log_text])
		return null
	var report: Dictionary = Marshalls.base64_to_variant(result)
	verdict.count_checks(report.checks)
	return report.value


## Like `in_new_process`, but neither waits nor judges.
func start_process(method: String, arguments := [], settings := {}) -> WSRFTestProcess:
	var overrides := ConfigFile.new()
	for setting: String in settings:
		var parts := setting.split("/", true, 1)
		overrides.set_value(parts[0], parts[1], settings[setting])
	overrides.save(PROCESS_SETTINGS)
	var call := [get_script().resource_path, method, Marshalls.variant_to_base64(arguments)]
	return start_game(["--fixed-fps", "60", "--", "--child"] + call)


## Starts this project once more, with no window and with the same res:// and user://.
func start_game(arguments: Array) -> WSRFTestProcess:
	if OS.has_feature("editor"):
		return start_godot("res://", arguments)
	if OS.has_feature("web"):
		return open_tab(["--headless", "--no-header"] + arguments)
	var command := [OS.get_executable_path(), "--headless", "--no-header"] + arguments
	if OS.has_environment("WSRF_LAUNCHER"):
		command.push_front(OS.get_environment("WSRF_LAUNCHER"))
	return start_program(command[0], command.slice(1))


## On the web, starts this project in another tab.
func open_tab(arguments: Array, is_sandboxed := false) -> WSRFTestTab:
	_processes.append(WSRFTestTab.new(arguments, is_sandboxed))
	return _processes.back()


## Starts the editor's program, with no window, on a project.
func start_godot(project: String, arguments: Array) -> WSRFTestProcess:
	var common := ["--headless", "--no-header", "--path", ProjectSettings.globalize_path(project)]
	return start_program(OS.get_executable_path(), common + arguments)


## Starts any program. It is killed when the test ends.
func start_program(program: String, arguments: Array) -> WSRFTestProcess:
	_processes.append(WSRFTestProcess.new(program, arguments))
	return _processes.back()


func _check(passed: bool, format: String, first, second, note: String) -> bool:
	verdict.count_checks(1)
	return passed or fail(format % [_show(first), _show(second), note])


static func _show(value) -> String:
	return "%s (%s)" % [str(value), type_string(typeof(value))]


static func _same(a, b) -> bool:
	if typeof(a) != typeof(b):
		return typeof(a) in [TYPE_NIL, TYPE_OBJECT] and a == null and b == null
	if typeof(a) == TYPE_ARRAY:
		return a.size() == b.size() and range(a.size()).all(func(i): return _same(a[i], b[i]))
	if typeof(a) == TYPE_DICTIONARY:
		return a.size() == b.size() and a.keys().all(func(k): return k in b and _same(a[k], b[k]))
	return a == b or (typeof(a) == TYPE_FLOAT and is_nan(a) and is_nan(b))

extends WSRFTest
## The manual tells the truth. docs/contributing.md says what an example may rely on.

const GIVEN := {
	site = "@onready var site: RestSite = $'../Site/RestSite'",
	player = "@onready var player = $'../Player'",
	enemy = "@onready var enemy = $'../Enemy'",
	health = "var health = 100",
}

var _repo := OS.get_environment("WSRF_REPO")


func test_the_settings_page_lists_every_setting_with_its_default():
	var documented := {}
	for row in _matches(r"(?m)^\| `(wsrf/\S+)` \| `(.+?)`", "docs/settings.md"):
		documented[row.get_string(1)] = row.get_string(2)
	var registered := {}
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("wsrf/"):
			var default = ProjectSettings.property_get_revert(setting.name)
			registered[setting.name] = JSON.stringify(default)
	for setting in registered.merged(documented):
		assert_eq(documented.get(setting), registered.get(setting), setting)


func test_links_lead_somewhere_and_the_readme_lists_every_page():
	# needs: desktop
	for page in _pages():
		for link in _matches(r"\]\((?!http|#)([^)#]+)", page):
			var target := _repo.path_join(page).get_base_dir().path_join(link.get_string(1))
			assert_true(
				FileAccess.file_exists(target) or DirAccess.dir_exists_absolute(target), target
			)
		if page.begins_with("docs/"):
			assert_false(
				_matches(r"\]\(%s\)" % page, "README.md").is_empty(), "README links " + page
			)


func test_every_example_runs():
	timeout_seconds = 240
	for page in _pages():
		for block in _matches(r"(?s)```gdscript\n(.*?)```", page):
			var source: String = block.get_string(1).dedent()
			var before := logged("error").size() + logged("warning").size()
			if not source.begins_with("extends WSRFTest"):
				await _run_example(source)
			var after := logged("error").size() + logged("warning").size()
			assert_eq(after, before, "messages from this example in %s:\n%s" % [page, source])


func _pages() -> Array:
	var files := Array(DirAccess.get_files_at(_repo.path_join("docs")))
	var pages := files.filter(func(file): return file.ends_with(".md"))
	return ["README.md"] + pages.map(func(file): return "docs/" + file)


func _matches(pattern: String, page: String) -> Array[RegExMatch]:
	var text := FileAccess.get_file_as_string(_repo.path_join(page))
	return RegEx.create_from_string(pattern).search_all(text)


func _run_example(source: String) -> void:
	await _idle()
	WSRF.close_menu()
	WSRF.bridge = null
	WSRF.presenter = null
	await WSRF.new_game().wait()
	var level := await open_scene("res://promises/level.tscn")
	await WSRF.activate_site(level.get_node("Site")).wait()

	var script := GDScript.new()
	script.source_code = _as_script(source)
	if script.reload() != OK:
		return
	var example: Object = script.new()
	if example is Node:
		level.add_child(example)
	for method in script.get_script_method_list():
		var is_callback: bool = method.name in ["_init", "_ready"] or method.name.begins_with("@")
		await _idle()
		if method.args.is_empty() and not is_callback and is_instance_valid(example):
			example.call(method.name)
	await _idle()


func _idle() -> void:
	await frames(3)
	await until(func(): return not WSRF.is_busy())


func _as_script(source: String) -> String:
	var has := func(pattern): return RegEx.create_from_string(pattern).search(source) != null
	if has.call(r"(?m)^extends "):
		return source
	var body := source if has.call(r"(?m)^func ") else "func example():\n" + source.indent("\t")
	var given := GIVEN.keys().filter(func(key): return not has.call(r"var %s\b" % key))
	return "\n".join(["extends CharacterBody3D"] + given.map(func(key): return GIVEN[key]) + [body])

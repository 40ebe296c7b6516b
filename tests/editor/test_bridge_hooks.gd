@tool
extends "base.gd"

# needs: editor

const Hooks := preload("res://addons/wsrf/editor/hooks.gd")
const SOURCE := """extends WSRFBridge


func _get_save_sumary():
	return {}


func apply_rest_effects(_ticket):
	_get_player_health()


func _get_player_health():
	pass


func _get_tags(_player):
	return []


func _ready():
	pass
"""


func test_health_check_finds_a_misspelt_hook_and_leaves_helpers_alone():
	var path := write_file("res://made/my_bridge.gd", SOURCE)
	var findings = WSRFEditor.health_check().filter(func(found): return found.scene_path == path)
	assert_eq(codes(findings), ["misspelt_hook", "misspelt_hook"])
	assert_has(str(findings), "_get_save_sumary, which nothing calls")
	assert_has(str(findings), "Did you mean the hook _apply_rest_effects(ticket: WSRFTicket)")


func test_the_script_editor_completes_hooks_in_a_bridge_alone():
	var offered := await completions("res://made/bridge.gd", "extends WSRFBridge\n")
	assert_has(offered, "_get_save_summary() -> Dictionary:")
	assert_has("\n".join(offered), "_get_configuration_warnings(")
	assert_false("_get_save_summary" in str(await completions("res://made/a.gd", "extends Node\n")))


func test_a_bridge_with_every_completed_hook_compiles():
	var script := GDScript.new()
	script.source_code = "@abstract\nextends WSRFBridge\n"
	for hook in Hooks.SIGNATURES:
		script.source_code += "@abstract func %s%s\n" % [hook, Hooks.SIGNATURES[hook]]
	assert_eq(script.reload(), OK)
	var help := FileAccess.get_file_as_string(
		OS.get_environment("WSRF_REPO").path_join("rust/extension/src/ops/bridge.rs")
	)
	var documented := RegEx.create_from_string("/// - `(\\w+)").search_all(help)
	var hooks := documented.map(func(found): return found.get_string(1))
	assert_eq(hooks.filter(func(hook): return hook not in Hooks.SIGNATURES), [])
	assert_eq(hooks.size(), Hooks.SIGNATURES.size())


func completions(path: String, source: String) -> Array:
	EditorInterface.edit_script(write_script(path, source))
	await frames(3)
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	code.set_caret_line(1)
	code.insert_text_at_caret("func _get")
	code.request_code_completion(true)
	var offered := code.get_code_completion_options().map(func(option): return option.display_text)
	code.undo()
	code.tag_saved_version()
	return offered

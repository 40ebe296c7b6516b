@tool
extends Node
## Offers the bridge's hooks after `func` in a bridge's script, as Godot offers `_ready`.

const Hooks := preload("../hooks.gd")

var _after_func := RegEx.create_from_string("^func\\s+\\w*$")


func _ready() -> void:
	EditorInterface.get_script_editor().editor_script_changed.connect(_watch.unbind(1))
	_watch()


func _watch() -> void:
	var editor := EditorInterface.get_script_editor().get_current_editor()
	var code := editor.get_base_editor() as CodeEdit if editor else null
	if code and not code.code_completion_requested.is_connected(_complete):
		code.code_completion_requested.connect(_complete)


## Godot has answered by now, and a list can only be replaced, so its options are added again.
func _complete() -> void:
	var scripts := EditorInterface.get_script_editor()
	var script := scripts.get_current_script()
	if script == null or not Hooks.is_bridge(script):
		return
	var code: CodeEdit = scripts.get_current_editor().get_base_editor()
	if not _after_func.search(code.get_line(code.get_caret_line()).left(code.get_caret_column())):
		return
	for option in code.get_code_completion_options():
		code.add_code_completion_option(
			option.kind,
			option.display_text,
			option.insert_text,
			option.font_color,
			option.icon,
			option.default_value,
			option.location
		)
	var icon := EditorInterface.get_editor_theme().get_icon(&"MemberMethod", &"EditorIcons")
	var color := code.get_theme_color(&"font_color")
	for hook in Hooks.SIGNATURES:
		if "func %s(" % hook not in code.text:
			var line := "%s%s:" % [hook, Hooks.SIGNATURES[hook]]
			code.add_code_completion_option(
				CodeEdit.KIND_FUNCTION, line, line, color, icon, null, CodeEdit.LOCATION_LOCAL
			)
	code.update_code_completion_options(true)

@tool
extends WSRFTest
## Reads each class's page in the editor's own help.

# needs: editor

## A line before the editor's apology, or a constant with no indented line after it.
const GAP := (
	r"(?m)^(?|(.+)\s+There is currently no description"
	+ r"|\t● ([A-Z_]+) = .*(?=\n*\z|\n+(?:\t●|\S)))"
)


func test_every_class_and_member_has_help():
	timeout_seconds = 180
	var silent := []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION:
			for gap in RegEx.create_from_string(GAP).search_all(await _help_page(type)):
				silent.append("%s: %s" % [type, gap.get_string(1).get_slice("[default", 0)])
	assert_eq("\n".join(silent), "")
	assert_has(await _help_page("RestSite"), "PRESET_BONFIRE")


func _help_page(type: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + type)
	var page: Node = editor.find_children(type, "EditorHelp", true, false)[0]
	var text: RichTextLabel = page.find_children("*", "RichTextLabel", false, false)[0]
	await until(text.is_finished)
	return text.get_parsed_text()

@tool
extends WSRFTest

# needs: editor


func test_runs_inside_the_editor():
	EditorInterface.open_scene_from_path("res://runner/empty.tscn")
	await frames(2)
	assert_eq(EditorInterface.get_edited_scene_root().name, &"Empty")

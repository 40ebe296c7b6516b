@tool
extends WSRFTest

# needs: editor


func test_a_site_has_its_actors_id():
	var root := Node3D.new()
	root.name = "Valley"
	for title in ["Camp", "Tower"]:
		var actor: Node = load("res://addons/wsrf/scenes/rest_site_3d.tscn").instantiate()
		actor.name = title
		root.add_child(actor)
	EditorInterface.open_scene_from_path(write_scene("res://made/valley.tscn", root))
	await frames(2)
	var ids := []
	for actor in EditorInterface.get_edited_scene_root().get_children():
		ids.append(actor.get_node("RestSite").get_site_id())
		assert_eq(ids[-1], actor.get_node("StateComponent").get_scoped_id())
	assert_ne(ids[0], "")
	assert_ne(ids[0], ids[1])

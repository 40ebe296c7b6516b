@tool
extends WSRFTest
## A small game that knows nothing of WSRF, and the means to edit it as a user does.

const Commands := preload("res://addons/wsrf/editor/ui/commands.gd")
const PLAYER := """
	extends CharacterBody3D
	signal health_changed(now, most)
	signal coins_changed
	var health := 3
	var max_health := 3
	var coins := 0
	var fall_speed := 0.0
	func _physics_process(_delta):
		var walk := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
		velocity = Vector3(walk.x * 4, -5, walk.y * 4)
		move_and_slide()
	func hurt():
		health -= 1
		health_changed.emit(health, max_health)
	"""

## The folder of this test's game. Health Check sees no other.
var game := "res://game_%d/" % Time.get_ticks_usec()


func before_each():
	timeout_seconds = 600
	for folder in DirAccess.get_directories_at("res://"):
		if folder not in ["addons", "runner", "thumbnails"]:
			write_file("res://%s/.gdignore" % folder, "")
	DirAccess.make_dir_absolute(game)


func after_each():
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
		await frames(2)


func make(type, name, children := [], values := {}):
	var node = load(type).instantiate() if "/" in type else ClassDB.instantiate(type)
	node.name = name
	for property in values:
		node.set(property, values[property])
	for child in children:
		node.add_child(child)
	return node


func state(values := {}):
	return make("StateComponent", "State", [], values.merged({stable_id = "id%d" % randi()}))


func script(name, source):
	return write_script(game + name + ".gd", source)


func scene(name, root):
	return write_scene(game + name + ".tscn", root)


func block_3d(name, size, at, color := Color.GRAY, type := "StaticBody3D"):
	var mesh = BoxMesh.new()
	mesh.size = size
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = color
	var shape = BoxShape3D.new()
	shape.size = size
	var parts = [
		make("MeshInstance3D", "Mesh", [], {mesh = mesh}),
		make("CollisionShape3D", "Shape", [], {shape = shape})
	]
	return make(type, name, parts, {position = at})


func block_2d(name, size, at, color := Color.GRAY, type := "StaticBody2D"):
	var half = size / 2
	var corners = [-half, Vector2(half.x, -half.y), half, Vector2(-half.x, half.y)]
	var shape = RectangleShape2D.new()
	shape.size = size
	var parts = [
		make("Polygon2D", "Look", [], {polygon = PackedVector2Array(corners), color = color}),
		make("CollisionShape2D", "Shape", [], {shape = shape})
	]
	return make(type, name, parts, {position = at})


func player_3d():
	var player = block_3d(
		"Hero", Vector3(0.8, 1.8, 0.8), Vector3(-4, 0.9, 3), Color.ROYAL_BLUE, "CharacterBody3D"
	)
	player.set_script(script("hero", PLAYER))
	player.collision_layer = 1 << 19
	return player


## A floor whose top is at 0, with a statue 2 high on it.
func level_3d(more := []):
	var parts = [
		block_3d("Floor", Vector3(20, 1, 20), Vector3(0, -0.5, 0), Color(0.25, 0.5, 0.25)),
		block_3d("OldStatue", Vector3(1, 2, 1), Vector3(0, 1, 0), Color(0.9, 0.3, 0.15))
	]
	return make("Node3D", "Level", parts + more)


## A floor whose top is at 400, with a statue 64 high on it.
func level_2d(more := []):
	var parts = [
		block_2d("Floor", Vector2(800, 80), Vector2(500, 440), Color(0.25, 0.5, 0.25)),
		block_2d("OldStatue", Vector2(32, 64), Vector2(500, 368), Color(0.9, 0.3, 0.15))
	]
	return make("Node2D", "Level", parts + more)


## Opens a scene in the editor, first saving `root` as it if that is given.
func edit(name, root = null):
	var path = scene(name, root) if root else game + name + ".tscn"
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	return EditorInterface.get_edited_scene_root()


## Saves the edited scene, and returns its file's text.
func save():
	var path = EditorInterface.get_edited_scene_root().scene_file_path
	EditorInterface.save_scene_as(path, false)
	await frames(2)
	return FileAccess.get_file_as_string(path)


func reopen():
	var path = EditorInterface.get_edited_scene_root().scene_file_path
	await save()
	EditorInterface.close_scene()
	await frames(2)
	return await edit(path.get_file().get_basename())


## A scan is what tells a game of the new files' UIDs.
func scan():
	EditorInterface.get_resource_filesystem().scan()
	await EditorInterface.get_resource_filesystem().filesystem_changed
	await frames(2)


func select(nodes):
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await frames(3)


func find_type(type, under: Node = get_tree().root):
	return under.find_children("*", type, true, false)


func find_scripted(file):
	for node in find_type("Node"):
		if node.get_script() and node.get_script().resource_path.get_file() == file:
			if not node.is_queued_for_deletion():
				return node


func find_button(text, under: Node = get_tree().root):
	for button in find_type("Button", under):
		if button.text == text and button.is_visible_in_tree():
			return button


func dock():
	return find_type("SceneTreeDock")[0]


func dock_tree() -> Tree:
	return find_type("Tree", dock()).filter(func(tree): return tree.is_visible_in_tree())[0]


func dock_item(node) -> TreeItem:
	var item = dock_tree().get_root()
	while item.get_text(0) != node.name:
		item = item.get_next_in_tree()
	return item


## Presses Ctrl and a key in the Scene dock.
func control(key, shift := false):
	dock_tree().grab_focus()
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.command_or_control_autoremap = true
		event.shift_pressed = shift
		event.pressed = pressed
		get_tree().root.push_input(event)
	await frames(3)


func undo():
	await control(KEY_Z)


func redo():
	await control(KEY_Z, true)


func statue(root):
	return root.get_node("OldStatue")


func make_site(root, source = RestSite.PRESET_BONFIRE, options := {}):
	return WSRFEditor.make_rest_site([statue(root)], source, options)[0]


func write_profile(name := "shrine"):
	var profile = RestSiteProfile.new()
	profile.apply_preset(RestSite.PRESET_SAVE_POINT)
	ResourceSaver.save(profile, game + name + ".tres")
	return load(game + name + ".tres")


func command(id, nodes):
	await select(nodes)
	find_scripted("commands.gd").run_on_selection(id)
	await frames(3)
	return find_scripted("commands.gd").get_child(-1)


func inspect(node):
	await select([node])
	EditorInterface.inspect_object(node)
	await frames(5)
	return EditorInterface.get_inspector()


func codes(findings):
	return findings.map(func(finding): return finding.code)

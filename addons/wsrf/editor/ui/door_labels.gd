@tool
extends Node3D
## The icon and the words at each door and spawn point. They don't touch the scene.

const SpawnPoints := preload("../spawn_points.gd")
const Look := preload("look.gd")
const COLOR := Color("d98fff")
const FONT_SIZE := 14


static func text_of(node: Node) -> String:
	if node is WSRFSpawnPoint:
		return node.spawn_id
	var door: WSRFDoor = node
	var goal := PackedStringArray([SpawnPoints.name_of(door.scene_path), door.spawn_point])
	goal.erase("")
	return "to " + (": ".join(goal) if goal[0] else "nowhere")


static func draw_2d(overlay: Control, nodes: Array[Node]) -> void:
	var to_screen := EditorInterface.get_editor_viewport_2d().global_canvas_transform
	var font := overlay.get_theme_default_font()
	var size := roundi(FONT_SIZE * EditorInterface.get_editor_scale())
	for node in nodes:
		var place: CanvasItem = node.get_parent()
		var text := text_of(node)
		var at := to_screen * place.get_global_transform_with_canvas().origin
		var icon := Look.own_icon("door") if node is WSRFDoor else null
		if icon:
			overlay.draw_texture_rect(icon, Rect2(at, Vector2.ZERO).grow(size * 0.75), false)
		# A door and a spawn point may share a place, so one has its words above and one below.
		var width := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x
		at += Vector2(-width / 2, size * (-1.2 if node is WSRFDoor else 1.9))
		var left := HORIZONTAL_ALIGNMENT_LEFT
		overlay.draw_string_outline(font, at, text, left, -1, size, 4, Color.BLACK)
		overlay.draw_string(font, at, text, left, -1, size, COLOR)


func draw_3d(nodes: Array[Node], layers: int) -> void:
	Look.clear(self)
	for node in nodes:
		var label := Label3D.new()
		label.text = text_of(node)
		label.modulate = COLOR
		label.font_size = 2 * FONT_SIZE
		label.outline_size = 8
		label.offset.y = FONT_SIZE * (3.0 if node is WSRFDoor else -2.0)
		_pin(label, node, layers)
		if node is WSRFDoor:
			var icon := Sprite3D.new()
			icon.texture = Look.own_icon("door")
			icon.scale = Vector3.ONE * 2.5
			_pin(icon, node, layers)


## Keeps a label or a sprite the same size on screen, and in front of the level.
func _pin(mark: GeometryInstance3D, node: Node, layers: int) -> void:
	mark.set("billboard", BaseMaterial3D.BILLBOARD_ENABLED)
	mark.set("fixed_size", true)
	mark.set("no_depth_test", true)
	mark.set("pixel_size", 0.0011)
	mark.layers = layers
	mark.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	mark.position = (node.get_parent() as Node3D).global_position
	add_child(mark)

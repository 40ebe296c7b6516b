extends WSRFTest
## Builds small levels with rest sites, and plays them with real input events.

const SITE_2D := "res://addons/wsrf/scenes/rest_site_2d.tscn"
const SITE_3D := "res://addons/wsrf/scenes/rest_site_3d.tscn"
const AWAY := Vector2(-500, -500)

var level: Node
var player: Node
var camp: RestSite
var tower: RestSite
## The kind of each operation that ended well.
var done := []


func before_each():
	WSRF.operation_completed.connect(_note)


func _note(result):
	if result.ok:
		done.append(result.kind)


## Opens a 2D level with a player and two sites. `prepare` may change it before it is saved.
func open_camp(prepare := Callable()):
	var root := Node2D.new()
	root.name = "Valley"
	root.add_child(make_player())
	root.add_child(make_site("Camp", Vector2(0, 0)))
	root.add_child(make_site("Tower", Vector2(1000, 0)))
	if prepare:
		prepare.call(root)
	level = await open_scene(write_scene(new_path("valley.tscn"), root))
	player = level.get_node("Player")
	camp = level.get_node("Camp/RestSite")
	tower = level.get_node("Tower/RestSite")


## Like `open_camp`, with both sites lit and the player at the camp.
func open_lit_camp(prepare := Callable()):
	await open_camp(prepare)
	await tower.activate().wait()
	await camp.activate().wait()
	await walk_to(Vector2.ZERO)
	done.clear()


func new_path(file: String) -> String:
	return "res://made/%d/%s" % [get_instance_id(), file]


func make_player(title := "Player") -> CharacterBody2D:
	var body := CharacterBody2D.new()
	body.name = title
	body.position = AWAY
	body.add_to_group("player", true)
	return with_shape(body)


func make_site(title: String, place := Vector2.ZERO) -> Node2D:
	var actor := Node2D.new()
	actor.name = title
	actor.position = place
	var component = ClassDB.instantiate("StateComponent")
	component.name = "StateComponent"
	component.behavior_preset = 4
	component.stable_id = title
	actor.add_child(component)
	var site := RestSite.new()
	site.name = "RestSite"
	site.proximity_area = ^"../Area"
	actor.add_child(site)
	var area := Area2D.new()
	area.name = "Area"
	area.collision_layer = 0
	actor.add_child(with_shape(area, 50.0))
	return actor


func with_shape(object: Node, radius := 8.0) -> Node:
	# By name, so that this script also loads in an engine without 3D.
	var flat := object is Node2D
	var shape = ClassDB.instantiate("CollisionShape2D" if flat else "CollisionShape3D")
	shape.shape = ClassDB.instantiate("CircleShape2D" if flat else "SphereShape3D")
	shape.shape.radius = radius
	object.add_child(shape)
	return object


func action(id: String, values := {}) -> RestSiteAction:
	var made := RestSiteAction.new()
	made.id = id
	for key in values:
		made.set(key, values[key])
	return made


func walk_to(place, walker: Node = null):
	(walker if walker else player).position = place
	await physics_frames(4)
	await frames(2)


func settle():
	await frames(4)
	await until(func(): return not WSRF.is_busy())
	await frames(2)


func key_event(code: Key, pressed: bool, echo := false) -> InputEventKey:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = pressed
	event.echo = echo
	return event


func pad_event(button: JoyButton, pressed: bool) -> InputEventJoypadButton:
	var event := InputEventJoypadButton.new()
	event.button_index = button
	event.pressed = pressed
	return event


func send(event: InputEvent):
	Input.parse_input_event(event)
	await frames(2)


func key(code: Key):
	await send(key_event(code, true))
	await send(key_event(code, false))
	await settle()


func pad(button: JoyButton):
	await send(pad_event(button, true))
	await send(pad_event(button, false))
	await settle()


func stick(value: float):
	var event := InputEventJoypadMotion.new()
	event.axis = JOY_AXIS_LEFT_Y
	event.axis_value = value
	await send(event)


## Clicks a control's middle, or a point.
func click(target, button := MOUSE_BUTTON_LEFT):
	var point: Vector2 = target if target is Vector2 else target.get_global_rect().get_center()
	var motion := InputEventMouseMotion.new()
	motion.position = point
	await send(motion)
	for pressed in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = point
		event.button_index = button
		event.pressed = pressed
		await send(event)
	await settle()


## The text of the entry that has the focus.
func focused() -> String:
	var focus := get_viewport().gui_get_focus_owner()
	return focus.text if focus else ""


## The visible labels and buttons, by their text.
func on_screen() -> Dictionary:
	var found := {}
	for control in get_tree().root.find_children("*", "Control", true, false):
		if (control is Label or control is Button) and control.is_visible_in_tree():
			found[control.atr(control.text)] = control
	return found


func ids(model: WSRFMenuModel) -> Array:
	return Array(model.actions).map(func(entry): return entry.id)


func use_arabic(translations: Dictionary):
	var words := Translation.new()
	words.locale = "ar"
	for word in translations:
		words.add_message(word, translations[word])
	TranslationServer.add_translation(words)
	TranslationServer.set_locale("ar")

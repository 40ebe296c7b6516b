extends Control
## Shows the scene of `wsrf/ui/loading_scene` while a change of world takes long.

const Scenes := preload("scenes.gd")

const SETTING: String = "wsrf/ui/loading_scene"
const LONG_LOAD_SECONDS: float = 0.4

## The operation that is changing the world, or null.
var _ticket: WSRFTicket
var _scene: PackedScene
var _screen: Node
var _wait: Tween


func _init() -> void:
	name = "Loading"
	mouse_filter = MOUSE_FILTER_IGNORE
	set_anchors_and_offsets_preset(PRESET_FULL_RECT)


## Call this in each frame while an operation runs, and once after it.
func update() -> void:
	var running: WSRFTicket = WSRF.get_current_operation()
	if _ticket and _ticket != running:
		_end()
	if running and not _ticket and running.phase == "change_world":
		_begin(running)
	_show_progress()


static func is_wanted() -> bool:
	return not str(ProjectSettings.get_setting_with_override(SETTING)).is_empty()


func _begin(ticket: WSRFTicket) -> void:
	_ticket = ticket
	_scene = Scenes.load_setting(SETTING, "PackedScene")
	if _scene:
		_wait = create_tween().set_ignore_time_scale()
		_wait.tween_callback(_show_screen).set_delay(LONG_LOAD_SECONDS)


func _show_screen() -> void:
	if _ticket != WSRF.get_current_operation():
		return
	_screen = _scene.instantiate()
	if _screen is CanvasLayer:
		var own: CanvasLayer = _screen
		own.layer = maxi(own.layer, get_canvas_layer_node().layer + 1)
	add_child(_screen)
	_show_progress()


func _show_progress() -> void:
	if not is_instance_valid(_screen):
		return
	# A canvas layer is not hidden with its parent.
	_screen.set(&"visible", visible)
	if _screen.has_method(&"show_progress"):
		_screen.call(&"show_progress", _ticket.progress)


func _end() -> void:
	if _wait:
		_wait.kill()
	if is_instance_valid(_screen):
		_screen.queue_free()
	_screen = null
	_ticket = null

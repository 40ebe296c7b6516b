extends Control
## What WSRF is doing: the fade, the progress of a long load, and the saving mark.

signal fade_out_ended

const Loading := preload("loading.gd")
const LOADING_KINDS: Array[String] = [
	"respawn", "travel", "go_to", "load", "start_game", "end_game", "new_game_plus"
]

var _curtain: ColorRect = ColorRect.new()
var _bar: ProgressBar = ProgressBar.new()
var _loading: Loading = Loading.new()
var _mark: Label = Label.new()
var _fade: Tween
var _mark_fade: Tween
var _tickets: Array[WSRFTicket] = []


func _init() -> void:
	_curtain.name = "Curtain"
	_curtain.color = Color(0, 0, 0, 0)
	_curtain.set_anchors_and_offsets_preset(PRESET_FULL_RECT)
	_bar.name = "Progress"
	_bar.max_value = 1.0
	_bar.step = 0.0
	_bar.show_percentage = false
	_place(_bar, Rect2(0.35, 0.85, 0.3, 0.0))
	_mark.name = "SavingMark"
	_mark.theme_type_variation = &"WSRFKey"
	_mark.grow_horizontal = GROW_DIRECTION_BEGIN
	_mark.grow_vertical = GROW_DIRECTION_BEGIN
	_place(_mark, Rect2(0.98, 0.965, 0.0, 0.0))
	for part: Control in [_curtain, _bar, _mark]:
		part.mouse_filter = MOUSE_FILTER_IGNORE
		part.hide()
		add_child(part)
	add_child(_loading)
	move_child(_loading, _mark.get_index())
	WSRF.operation_started.connect(_watch)
	WSRF.save_completed.connect(_on_save_completed)


func _process(_delta: float) -> void:
	var running: Array[WSRFTicket] = []
	for ticket: WSRFTicket in _tickets:
		if not ticket.result:
			running.append(ticket)
			_bar.value = maxf(_bar.value, ticket.progress)
			if ticket.phase == "save" and _mark.text != "Saving…":
				_show_mark("Saving…")
	_tickets = running
	_loading.update()
	if running.is_empty():
		set_process(false)
		_mark.visible = _mark.visible and _mark.text == "Saved"


func fade_out() -> void:
	var seconds: float = _fade_seconds()
	if seconds <= 0.0:
		return
	_watch(WSRF.get_current_operation())
	_bar.value = 0.0
	_curtain.show()
	var fade: Tween = _restart_fade()
	fade.tween_property(_curtain, "color:a", 1.0, seconds)
	fade.tween_callback(fade_out_ended.emit)
	fade.tween_interval(Loading.LONG_LOAD_SECONDS)
	fade.tween_callback(_show_progress)
	await fade_out_ended


func fade_in() -> void:
	fade_out_ended.emit()
	_bar.hide()
	_loading.update()
	if _curtain.visible:
		var fade: Tween = _restart_fade()
		fade.tween_property(_curtain, "color:a", 0.0, _fade_seconds())
		fade.tween_callback(_curtain.hide)


## The game's own loading screen lies under the fade, so the fade makes way for it.
func set_fade_visible(is_shown: bool) -> void:
	_curtain.self_modulate.a = 1.0 if is_shown else 0.0
	_bar.self_modulate.a = _curtain.self_modulate.a
	_loading.visible = is_shown


func _watch(ticket: WSRFTicket) -> void:
	if ticket and ticket not in _tickets:
		_tickets.append(ticket)
		set_process(true)


func _show_progress() -> void:
	if Loading.is_wanted():
		return
	for ticket: WSRFTicket in _tickets:
		_bar.visible = _bar.visible or ticket.kind in LOADING_KINDS


func _restart_fade() -> Tween:
	if _fade:
		_fade.kill()
	_fade = create_tween().set_ignore_time_scale()
	return _fade


func _fade_seconds() -> float:
	return ProjectSettings.get_setting_with_override(&"wsrf/ui/fade_seconds")


func _show_mark(text: String) -> void:
	if _mark_fade:
		_mark_fade.kill()
	_mark.text = text
	_mark.modulate.a = 1.0
	_mark.show()


func _on_save_completed(result: WSRFResult) -> void:
	_show_mark("Saved" if result.ok else "")
	_mark.visible = result.ok
	_mark_fade = create_tween().set_ignore_time_scale()
	_mark_fade.tween_property(_mark, "modulate:a", 0.0, 0.5).set_delay(1.5)
	_mark_fade.tween_callback(_mark.hide)


static func _place(control: Control, anchors: Rect2) -> void:
	control.anchor_right = anchors.end.x
	control.anchor_bottom = anchors.end.y
	control.anchor_left = anchors.position.x
	control.anchor_top = anchors.position.y

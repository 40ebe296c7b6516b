@tool
extends HBoxContainer
## Runs Playtest for the Health Check panel, and shows its progress meanwhile.

## Also after a cancel, with what was found until then.
signal finished(session: Session, is_complete: bool)

const Session := preload("../playtest/session.gd")
const Look := preload("look.gd")

var _session: Session
var _bar := ProgressBar.new()
var _doing := Look.text("")


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	_bar.max_value = 1.0
	_bar.custom_minimum_size = Look.scaled(Vector2(160, 0))
	_bar.size_flags_vertical = SIZE_SHRINK_CENTER
	_doing.autowrap_mode = TextServer.AUTOWRAP_OFF
	_doing.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	add_child(Look.button("Cancel", "Stop", _end.bind(false)))
	add_child(_bar)
	add_child(_doing)
	hide()


func _exit_tree() -> void:
	_end(false)


func _process(_delta: float) -> void:
	if _session and _session.step():
		_bar.value = _session.progress()
		_doing.text = _session.describe()
	elif _session:
		_end(true)


## With no scenes it plays every level. The game runs from its files, so the open scenes are saved.
func start(scenes: PackedStringArray) -> void:
	EditorInterface.save_all_scenes()
	_session = Session.new(scenes)
	show()


func _end(is_complete: bool) -> void:
	var session := _session
	_session = null
	if session:
		session.cancel()
		hide()
		finished.emit(session, is_complete)

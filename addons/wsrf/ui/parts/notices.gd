extends Control
## Shows one notification at a time, and tells the player when an operation fails.

const Failures := preload("failures.gd")
const Scenes := preload("scenes.gd")

const FAILURES: Dictionary[String, String] = {
	"rest": "Could not rest",
	"respawn": "Could not respawn",
	"travel": "Could not travel",
	"go_to": "Could not travel",
	"save": "Could not save",
	"load": "Could not load",
	"start_game": "Could not start the game",
	"new_game_plus": "Could not start the game",
}

var _notice: Control


func _init() -> void:
	WSRF.operation_completed.connect(_on_operation_completed)


func show_text(text: String) -> void:
	Scenes.discard(_notice)
	_notice = Scenes.make("notification", &"show_text")
	add_child(_notice)
	_notice.call(&"show_text", text)
	_notice.modulate.a = 0.0
	var tween: Tween = _notice.create_tween().set_ignore_time_scale()
	tween.tween_property(_notice, "modulate:a", 1.0, 0.2)
	tween.tween_interval(clampf(text.length() * 0.07, 2.5, 8.0))
	tween.tween_property(_notice, "modulate:a", 0.0, 0.5)
	tween.tween_callback(_notice.queue_free)


func show_failure(result: WSRFResult) -> void:
	var why: String = Failures.REASONS.get(result.code, result.message)
	show_text("%s\n%s" % [tr(FAILURES.get(result.kind, "That did not work")), tr(why)])


func _on_operation_completed(result: WSRFResult) -> void:
	# WSRF itself sends the notification for a save that failed.
	if result.kind == "save" or result.phase in ["capture", "save"]:
		return
	if not result.ok and result.status != WSRFResult.STATUS_CANCELLED and result.kind != "reset":
		show_failure(result)

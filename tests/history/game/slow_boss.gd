extends "piece.gd"

signal defeated

var hp := 10


func kill() -> void:
	hp = 0
	await _seconds(0.25)
	defeated.emit()
	queue_free()


func looks() -> String:
	return title if hp > 0 else title + ":dying"


## The engine leaks a timer that is on the stack of a method whose node is freed during its `await`.
func _seconds(span: float) -> Signal:
	return get_tree().create_timer(span).timeout

extends "piece.gd"
## An enemy that is not freed when it dies.

signal died

var hp := 10


func kill() -> void:
	hp = 0
	died.emit()


func looks() -> String:
	return title if hp > 0 else ""

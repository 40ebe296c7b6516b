extends "piece.gd"


func take() -> void:
	Purse.add(self)
	queue_free()

extends "chest.gd"


func _wsrf_capture() -> Variant:
	return item


func _wsrf_restore(state: Variant) -> void:
	item = state

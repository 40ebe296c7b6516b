extends "piece.gd"

signal opened

var is_open := false


func open() -> void:
	is_open = true
	opened.emit()


func looks() -> String:
	return title + ":open" if is_open else title

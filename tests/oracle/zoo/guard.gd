extends Node2D

signal struck

var state: Node
var history := PackedStringArray()


func _ready():
	for child in $States.get_children():
		child.finished.connect(_change_to)
	_change_to("Idle")


func _change_to(next):
	if state:
		state.leave()
	state = $States.get_node_or_null(next)
	if state:
		history.append(next)
		state.enter(self)


func alert():
	_change_to("Chase")


func strike():
	struck.emit()

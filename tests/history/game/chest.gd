extends "piece.gd"
## Holds a rolled value, which must stay what the player read.

## Whether reading it changes the chest itself.
@export var has_lid := false

var item := 0
var is_open := false


func _ready() -> void:
	item = randi()


func read() -> void:
	is_open = has_lid
	Purse.notes[Purse.spot_of(self)] = _value()


func looks() -> String:
	var note = Purse.notes.get(Purse.spot_of(self))
	if note == null:
		return title
	return title + (":read" if note == _value() else ":rolled_again")


func _value() -> int:
	return item

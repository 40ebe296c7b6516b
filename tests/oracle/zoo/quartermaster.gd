extends Node
## Its data links to itself, lies deep, and is partly another's.

const SIDE := 4
const DEPTH := 70

static var ledger := {rations = {price = 2}}
static var given := []

var board := []
var cursor: Dictionary
var cellar := [0]
var crates := []
var heard := 0
var favourite: Dictionary

@onready var ration: Dictionary = ledger.rations


func _ready():
	for index in SIDE * SIDE:
		board.append({near = [], wet = 0})
		for other in [index - 1, index - SIDE].filter(func(it): return it >= 0):
			board[index].near.append(board[other])
			board[other].near.append(board[index])
	cursor = board[0]
	for _level in DEPTH:
		cellar = [cellar]
	receive()
	receive()


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for cell in board:
			cell.clear()
		given.clear()


func walk():
	cursor = cursor.near[-1]
	cursor.wet += 1


func dig():
	var bottom := cellar
	while bottom[0] is Array:
		bottom = bottom[0]
	bottom[0] += 1


func receive():
	var crate := Crate.new()
	crate.opened.connect(_on_opened)
	crates.append(crate)


func open_all():
	for crate in crates:
		crate.left -= 1
		crate.opened.emit()


## A crate that is given away is no longer the quartermaster's.
func give():
	if crates:
		given.append(crates.pop_front())
		given[-1].left = 0


func choose():
	favourite = ledger.rations


func _on_opened():
	heard += 1


class Crate:
	signal opened

	var left := 3

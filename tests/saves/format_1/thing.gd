extends Node2D
## This folder is a released game as far as `save.json` is concerned. Change nothing in it.


class Note:
	var text := ""
	var next: Note


var value
var health := 100
var coins := 0
var notes: Array[Note] = []
var hooked := 0


func _wsrf_capture():
	return hooked * 2


func _wsrf_restore(state):
	hooked = state / 2

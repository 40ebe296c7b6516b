extends Node2D

var item := randi()
var is_open := false
var gold := randi()
var size := 4


func _wsrf_capture():
	return {gold = gold, size = size}


func _wsrf_restore(state):
	gold = state.gold
	size = state.size

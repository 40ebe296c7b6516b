extends Node
## A saved autoload.

var run_seed := randi()
var dice := RandomNumberGenerator.new()
var lives := 3
var bag := []
var has_key := false


func roll() -> int:
	return dice.randi()

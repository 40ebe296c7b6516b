extends Node
## An ordinary autoload. It is saved because the setting wsrf/save/autoloads names it.

var capacity := 2
var full := 2


func refill() -> void:
	full = capacity


func add_one() -> void:
	capacity += 1
	full += 1

extends Node
## An enemy that reads the story and the cycle only as it starts.

var health := 10 * (WSRF.cycle + 1)
var is_friend := false


func _ready():
	is_friend = Story.has_met


func _exit_tree():
	Story.farewells += 1

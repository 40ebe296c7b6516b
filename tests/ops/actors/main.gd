extends Node
## A main scene that holds the player, and swaps levels under itself.

@export var first_level := ""

var level: Node
var finishes := 0
var stale: Node


func _ready():
	stale = Node.new()
	stale.free()
	open(first_level)


func open(path: String):
	if level:
		level.queue_free()
	level = load(path).instantiate()
	level.finished.connect(func(): finishes += 1)
	$Levels.add_child(level)

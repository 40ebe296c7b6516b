extends Node

signal finished(next)

@export var next := ""

var guard: Node2D
var elapsed := 0.0


func _ready():
	set_process(false)


func _process(delta):
	elapsed += delta
	guard.position.x += 10 * delta


func enter(who):
	guard = who
	elapsed = 0.0
	set_process(name == "Chase")
	guard.struck.connect(_on_struck)


func leave():
	set_process(false)
	if guard.struck.is_connected(_on_struck):
		guard.struck.disconnect(_on_struck)


func _on_struck():
	finished.emit(next)

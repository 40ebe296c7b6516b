extends Node

const Wisp := preload("wisp.gd")

@onready var walker = $Flat/Walker
@onready var enemies = [$Flat/Captain, $Deep/Knight]


func _ready():
	walker.died.connect(_on_died.bind("walker"))
	var wisp := Wisp.new()
	wisp.name = "Wisp"
	wisp.hue = 0.5
	wisp.position = Vector2(50, -300)
	var component := StateComponent.new()
	component.name = "StateComponent"
	wisp.add_child(component)
	$Flat.add_child(wisp)


func _on_died(_who):
	pass

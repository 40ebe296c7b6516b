extends "hero.gd"
## It is locked while it appears.

var can_move := false


func _ready():
	super()
	await get_tree().create_timer(0.1).timeout
	can_move = true

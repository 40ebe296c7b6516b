extends "piece.gd"

## The spot in which the level's file has it.
@export var home := []


func lift() -> void:
	reparent(get_tree().get_first_node_in_group("player").get_node("Hands"), false)
	self.position *= 0


func put(place: Node, column: int) -> void:
	reparent(place, false)
	self.position.x = column * Purse.COLUMN


func looks() -> String:
	return "%s@%s:%d" % ([title] + Purse.spot_of(self))

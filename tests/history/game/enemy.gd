extends "piece.gd"

@export var loot: PackedScene
@export var loot_parent: NodePath


func kill() -> void:
	if loot:
		var drop := loot.instantiate()
		drop.position = self.position
		get_node(loot_parent).add_child(drop)
	queue_free()

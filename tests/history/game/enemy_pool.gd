extends Node
## Makes one enemy, and keeps it outside the tree once it has died.

@export var item: PackedScene

var enemy: Node


func _ready() -> void:
	enemy = item.instantiate()
	enemy.died.connect(_on_died)
	add_child(enemy)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(enemy) and not enemy.get_parent():
		enemy.free()


func _on_died() -> void:
	remove_child(enemy)

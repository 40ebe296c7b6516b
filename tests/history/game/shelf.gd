extends Node
## Lays out an item, at once or a few frames late.

@export var item: PackedScene
@export var late := false
@export var item_id := ""


func _ready() -> void:
	if late:
		await get_tree().physics_frame
		await get_tree().physics_frame
	var made := item.instantiate()
	if item_id:
		WSRF.assign_id(made, item_id)
	add_child(made)

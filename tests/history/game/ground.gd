extends Node
## A tile map layer or a grid map, with one cell that can be dug.

@export var soft_column := 0


func dig() -> void:
	if is_class("GridMap"):
		call("set_cell_item", Vector3i(soft_column, 0, 0), GridMap.INVALID_CELL_ITEM)
	else:
		call("erase_cell", Vector2i(soft_column, 0))

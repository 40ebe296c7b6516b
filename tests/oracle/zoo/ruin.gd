extends GridMap


func crumble():
	var cells := get_used_cells()
	cells.sort()
	if cells:
		set_cell_item(cells[0], INVALID_CELL_ITEM)


func build():
	set_cell_item(Vector3i(get_used_cells().size(), 1, 0), 0, 10)

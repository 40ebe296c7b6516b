extends TileMapLayer

var dug: Dictionary[Vector2i, int] = {}


func dig():
	var cells := get_used_cells()
	cells.sort()
	if cells:
		dug[cells[0]] = get_cell_source_id(cells[0])
		erase_cell(cells[0])


func build():
	set_cell(Vector2i(dug.size(), 3), 0, Vector2i(1, 0))


func collapse():
	clear()

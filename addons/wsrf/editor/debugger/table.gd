@tool
extends Tree
## A tree with titled columns, whose cells hold the game's own names.


## `columns_by_title` gives each column's share of the width.
func _init(columns_by_title: Dictionary[String, int]) -> void:
	columns = columns_by_title.size()
	column_titles_visible = true
	hide_root = true
	select_mode = SELECT_ROW
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	for column in columns:
		set_column_title(column, columns_by_title.keys()[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand_ratio(column, columns_by_title.values()[column])
		set_column_clip_content(column, true)
	create_item()


func write(item: TreeItem, cells: Array) -> TreeItem:
	for column in cells.size():
		item.set_text(column, cells[column])
	return item


## `color` names one of the editor's own, or is empty for the usual.
func tint(item: TreeItem, column: int, color: String) -> void:
	if color:
		item.set_custom_color(column, EditorInterface.get_editor_theme().get_color(color, "Editor"))
	else:
		item.clear_custom_color(column)


func empty(item := get_root()) -> void:
	for child in item.get_children():
		child.free()

@tool
extends "table.gd"
## The operations, newest first. Under each are its phases and its messages.

const MOST := 200

var _rows: Dictionary[int, TreeItem] = {}


func _init() -> void:
	super({"Operation": 5, "Result": 3, "Time": 3})


func forget() -> void:
	empty()
	_rows.clear()


func show_operation(operation: Dictionary) -> void:
	if operation.id not in _rows:
		if _rows.size() == MOST:
			var oldest: int = _rows.keys()[0]
			_rows[oldest].free()
			_rows.erase(oldest)
		_rows[operation.id] = get_root().create_child(0)
		_rows[operation.id].collapsed = true
	var item := _rows[operation.id]
	var title: String = operation.kind + (": " + operation.site if operation.site else "")
	if operation.code:
		write(item, [title, operation.code, _time(operation.took)])
	else:
		write(item, [title, operation.phases[-1][0] + "…", ""])
	tint(item, 1, "" if operation.ok else "error_color")
	item.set_tooltip_text(0, "Operation %d, at %.1f s" % [operation.id, operation.began / 1000])
	item.set_tooltip_text(1, "\n".join(operation.notes))
	empty(item)
	for phase: Array in operation.phases:
		write(item.create_child(), [phase[0], "", _time(phase[1])])
	for note: String in operation.notes:
		write(item.create_child(), [note]).set_expand_right(0, true)


static func _time(milliseconds: float) -> String:
	return "%.1f ms" % milliseconds

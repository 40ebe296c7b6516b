@tool
extends "table.gd"
## The worlds, each with its sites and then its other actors. Rows stay, so that the selection does.

const Look := preload("../ui/look.gd")
const SITE_STATES: Array[String] = ["undiscovered", "discovered", "activated"]
const COLORS: Dictionary[String, String] = {
	"dead": "error_color",
	"consumed": "warning_color",
	"unloaded": "font_disabled_color",
	"gone": "font_disabled_color",
}

var filter := "":
	set(text):
		filter = text
		_apply_filter()

var _worlds: Dictionary[String, TreeItem] = {}
var _rows: Dictionary[String, TreeItem] = {}


func _init() -> void:
	super({"World, Site or Actor": 5, "State": 3, "Region": 2})


## The selected actor or site as the game described it, or nothing.
func picked() -> Dictionary:
	var item := get_selected()
	return item.get_metadata(0) if item and item.get_metadata(0) else {}


func forget() -> void:
	empty()
	_worlds.clear()
	_rows.clear()


func show_view(view: Dictionary) -> void:
	for world: Dictionary in view.worlds:
		var title: String = world.scene.get_file() if world.scene else world.id
		write(_world(world.id), [title, world.state]).set_tooltip_text(0, world.id)
	var entries: Dictionary[String, Dictionary] = {}
	for entry: Dictionary in view.sites + view.actors:
		entries[entry.id] = entries.get(entry.id, {}).merged(entry)
	for id: String in _rows.keys():
		if id not in entries:
			_rows[id].free()
			_rows.erase(id)
	var newcomers := entries.values().filter(
		func(entry: Dictionary) -> bool: return entry.id not in _rows
	)
	newcomers.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return _title(a).naturalnocasecmp_to(_title(b)) < 0
	)
	for entry: Dictionary in newcomers:
		_rows[entry.id] = _world(entry.world).create_child(0 if is_site(entry) else -1)
	for id in entries:
		if _rows[id].get_metadata(0) != entries[id]:
			_fill(_rows[id], entries[id])
	_apply_filter()


static func is_site(entry: Dictionary) -> bool:
	return "checkpoint" in entry


static func _title(entry: Dictionary) -> String:
	var name_in_tree: String = entry.get("path", "").get_file()
	return entry.name if entry.get("name") else name_in_tree


func _world(id: String) -> TreeItem:
	if id not in _worlds:
		_worlds[id] = write(create_item(), [id if id else "Game-wide"])
		_worlds[id].set_icon(0, Look.own_icon("world"))
	return _worlds[id]


func _fill(item: TreeItem, entry: Dictionary) -> void:
	var state: String = SITE_STATES[entry.state] if is_site(entry) else entry.state
	write(item, [_title(entry), "checkpoint" if entry.get("checkpoint") else state, entry.region])
	tint(item, 1, "success_color" if entry.get("checkpoint") else COLORS.get(state, ""))
	item.set_icon(0, Look.own_icon("rest_site" if is_site(entry) else "state_component"))
	item.set_tooltip_text(0, entry.get("path", ""))
	item.set_metadata(0, entry)


func _apply_filter() -> void:
	for item: TreeItem in _rows.values():
		var words := [
			item.get_tooltip_text(0), item.get_text(0), item.get_text(1), item.get_text(2)
		]
		item.visible = filter.is_empty() or "\n".join(words).containsn(filter)

@tool
extends "parts/page.gd"
## The list of destinations, grouped by world. Left and right go from world to world.

signal destination_chosen(site_id: String)

@onready var _view: Picture = %View


func show_model(model: WSRFMenuModel) -> void:
	var worlds: Dictionary[String, Array] = {}
	var contents: Array = []
	var has_pictures: bool = false
	for place: WSRFSiteInfo in model.destinations:
		worlds.get_or_add(place.world_id, []).append(place)
		contents.append([place.id, place.display_name, place.world_name, place.locked])
		has_pictures = has_pictures or not place.thumbnail.is_empty()
	if not _begin_list(contents):
		return
	_view.visible = has_pictures
	var firsts: Array[int] = []
	for places: Array in worlds.values():
		firsts.append(_entries.size())
		_add_heading((places[0] as WSRFSiteInfo).world_name)
		for place: WSRFSiteInfo in places:
			_add_place(place, has_pictures)
	_join_worlds(firsts)
	_end_list()


func _measure(em: float) -> float:
	var has_side: bool = _view.visible and size.x > em * 36.0
	var side: Control = %Side
	side.visible = has_side
	_panel.custom_minimum_size.x = minf(em * (42.0 if has_side else 26.0), size.x - em)
	side.custom_minimum_size.x = roundf(_panel.custom_minimum_size.x * 0.42)
	_view.custom_minimum_size.y = roundf(side.custom_minimum_size.x * 9.0 / 16.0)
	_reserve_pictures(Vector2(16, 9) * em * (0.2 if size.y > em * 24.0 else 0.17))
	var least: float = _view.custom_minimum_size.y + em * 6.5 if has_side else 0.0
	return maxf(_list.get_combined_minimum_size().y, least)


func _add_heading(world: String) -> void:
	var heading: Label = Label.new()
	heading.theme_type_variation = &"WSRFHeading"
	heading.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	heading.text = world
	_list.add_child(heading)


func _add_place(place: WSRFSiteInfo, has_picture: bool) -> void:
	var entry: Entry = _add_entry(place.id, place.display_name, has_picture)
	entry.is_place = true
	entry.picture_path = place.thumbnail
	entry.disabled = place.locked
	entry.note = tr("Locked") if place.locked else ""
	entry.pressed.connect(destination_chosen.emit.bind(place.id))
	entry.focus_entered.connect(_show_place.bind(place, entry))
	_list.add_child(entry)


## `firsts` has the index of each world's first entry.
func _join_worlds(firsts: Array[int]) -> void:
	var step: int = -1 if is_layout_rtl() else 1
	for at: int in _entries.size():
		var world: int = firsts.bsearch(at, false) - 1
		var left: Entry = _entries[firsts[posmod(world - step, firsts.size())]]
		var right: Entry = _entries[firsts[posmod(world + step, firsts.size())]]
		_entries[at].focus_neighbor_left = _entries[at].get_path_to(left)
		_entries[at].focus_neighbor_right = _entries[at].get_path_to(right)


func _show_place(place: WSRFSiteInfo, entry: Entry) -> void:
	_view.path = place.thumbnail
	_view.is_locked = place.locked
	(%PlaceName as Label).text = place.display_name
	(%PlaceWorld as Label).text = place.world_name
	(%PlaceLocked as Label).visible = place.locked
	(%Count as Label).text = "%d / %d" % [_entries.find(entry) + 1, _entries.size()]
	var above: Control = _list.get_child(entry.get_index() - 1)
	if above is Label and above.position.y < _scroll.scroll_vertical:
		_scroll.scroll_vertical = floori(above.position.y)

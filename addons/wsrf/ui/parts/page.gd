@tool
extends Control
## What the action list and the travel list share: a panel of entries that fits any screen.

signal back_requested

const Entry := preload("entry.gd")
const KeyCap := preload("key_cap.gd")
const Picture := preload("picture.gd")
const Style := preload("style.gd")

var _entries: Array[Entry] = []
var _contents: Array = []
## A texture with a size and no pixels, which keeps the room for each entry's picture.
var _picture_room: AtlasTexture = AtlasTexture.new()

@onready var _panel: Control = %Panel
@onready var _scroll: ScrollContainer = %Scroll
@onready var _list: Control = %List


func _ready() -> void:
	if is_part_of_edited_scene():
		return
	(%SelectKey as KeyCap).show_action(&"ui_accept", KEY_ENTER, JOY_BUTTON_A)
	(%BackKey as KeyCap).show_action(&"ui_cancel", KEY_ESCAPE, JOY_BUTTON_B)
	(%Back as Button).pressed.connect(back_requested.emit)
	for change: Signal in [
		resized, theme_changed, _panel.minimum_size_changed, _list.minimum_size_changed
	]:
		change.connect(_fit, CONNECT_DEFERRED)
	for change: Signal in [_scroll.resized, (_list as Container).sort_children]:
		change.connect(_follow_focus, CONNECT_DEFERRED)
	_list.item_rect_changed.connect(_note_view)


## Sets the sizes that depend on the screen, and returns the height that the list would like.
func _measure(_em: float) -> float:
	return _list.get_combined_minimum_size().y


## Empties the list, unless it already shows `contents`.
func _begin_list(contents: Array) -> bool:
	if contents == _contents:
		return false
	_contents = contents
	for row: Control in _list.get_children():
		row.queue_free()
	_entries.clear()
	return true


func _add_entry(id: String, text: String, has_picture: bool) -> Entry:
	var entry: Entry = Entry.new()
	entry.id = id
	entry.text = text.replace("\n", " ")
	entry.icon = _picture_room if has_picture else null
	_entries.append(entry)
	return entry


## Shows the new entries, joined in a ring, with the focus on the one that had it.
func _end_list() -> void:
	var focus: Entry = get_viewport().gui_get_focus_owner() as Entry
	for at: int in _entries.size():
		var entry: Entry = _entries[at]
		entry.focus_neighbor_top = entry.get_path_to(_entries[at - 1])
		entry.focus_neighbor_bottom = entry.get_path_to(_entries[(at + 1) % _entries.size()])
		entry.accessibility_description = entry.note
		if focus and focus.id == entry.id and is_ancestor_of(focus):
			entry.grab_focus()
	for row: Control in _list.get_children():
		row.visible = not row.is_queued_for_deletion()
	_fit()


func _fit() -> void:
	if not is_inside_tree():
		return
	var em: float = get_theme_default_font_size()
	var wanted: float = _measure(em)
	var frame: float = (
		_panel.get_combined_minimum_size().y
		- _scroll.get_parent_control().get_combined_minimum_size().y
	)
	var room: float = size.y - frame - maxf(em * 0.8, size.y - em * 28.0)
	_scroll.custom_minimum_size.y = floorf(maxf(minf(wanted, room), em * 2.0))


func _reserve_pictures(extent: Vector2) -> void:
	if _picture_room.region.size != extent.round():
		_picture_room.region = Rect2(Vector2.ZERO, extent.round())


func _follow_focus() -> void:
	var focus: Control = get_viewport().gui_get_focus_owner() if is_inside_tree() else null
	if focus and _list.is_ancestor_of(focus):
		_scroll.ensure_control_visible(focus)
	_note_view()


func _note_view() -> void:
	var view: Rect2 = Rect2(-_list.position, _scroll.size).grow(_scroll.size.y * 0.5)
	for entry: Entry in _entries:
		# Until the list is sorted, every row is at the top.
		var is_placed: bool = entry.position.y > 0.0 or entry == _entries[0]
		entry.set_in_view(is_placed and view.intersects(entry.get_rect()))

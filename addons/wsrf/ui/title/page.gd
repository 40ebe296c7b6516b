@tool
extends "../parts/page.gd"
## One page of the title menu or the slot list. It has the rest menu's panel, and rows of any kind.

const Slot := preload("slot.gd")
const SlotEntry := preload("slot_entry.gd")

var _has_slots: bool = false


## Empties the page. Add its rows, and then call `end`.
func begin(title: String, can_go_back: bool) -> void:
	_contents = []
	_begin_list([title])
	_has_slots = false
	(%Title as Label).text = title
	for head: Control in [%Title.get_parent(), %Title.get_node("../../HeadRule")]:
		head.visible = not title.is_empty()
	for hint: Control in [%Back, %BackKey]:
		hint.modulate.a = 1.0 if can_go_back else 0.0
	(%Back as Button).disabled = not can_go_back


func add_choice(text: String, choice: Callable, is_enabled: bool = true) -> void:
	var entry: Entry = _add_entry(text, text, false)
	entry.disabled = not is_enabled
	entry.focus_neighbor_left = ^"."
	entry.focus_neighbor_right = ^"."
	entry.pressed.connect(choice)
	_list.add_child(entry)


func add_slot(slot: Slot, is_enabled: bool) -> SlotEntry:
	var entry: SlotEntry = SlotEntry.new(slot)
	entry.icon = _picture_room
	entry.disabled = not is_enabled
	_has_slots = true
	_entries.append(entry)
	_list.add_child(entry)
	return entry


## Adds a heading or a sentence. `variation` names its look in the theme.
func add_text(text: String, variation: StringName) -> void:
	var label: Label = Label.new()
	label.theme_type_variation = variation
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.text = text
	_list.add_child(label)


func end() -> void:
	_end_list()
	for entry: Entry in _entries:
		if entry is SlotEntry:
			(entry as SlotEntry).join_delete_button()


func _measure(em: float) -> float:
	_panel.custom_minimum_size.x = minf(em * (34.0 if _has_slots else 20.0), size.x - em)
	_reserve_pictures(Vector2(16, 9) * em * 0.42)
	return _list.get_combined_minimum_size().y

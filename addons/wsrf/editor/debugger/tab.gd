@tool
extends VBoxContainer
## One session's tab: what the game has, why the picked actor is as it is, and what was done.

## For the game: `look`, or a method of `WSRF`.
signal asked(message: String, arguments: Array)

const Look := preload("../ui/look.gd")
const OperationList := preload("operation_list.gd")
const Table := preload("table.gd")
const WorldList := preload("world_list.gd")
const SECONDS_BETWEEN_LOOKS := 0.5
const NOT_RUNNING := "Run the game to see its worlds, sites and actors."
const NOTHING_PICKED := (
	"Pick an actor to see why it did or did not come back."
	+ " A node that is not listed has no StateComponent: give it one with Add State."
)

var _is_running := false
var _worlds := WorldList.new()
var _operations := OperationList.new()
var _changes := Table.new({"Differs In": 1, "Baseline": 1, "Now": 1})
var _why := RichTextLabel.new()
var _left_out := Label.new()
var _regions := OptionButton.new()
var _reset_region := Look.button("Reset Region", "Reload", _on_reset_region)
var _reset_actor := Look.button("Reset Actor", "Reload", _ask_of_picked.bind("reset_actor"))
var _rest := Look.button("Rest", "Pause", _ask_of_picked.bind("rest"))
var _travel := Look.button("Travel", "Forward", _ask_of_picked.bind("fast_travel"))


func _init() -> void:
	name = "WSRF"
	var filter := LineEdit.new()
	filter.placeholder_text = "Filter by path, state or region"
	filter.clear_button_enabled = true
	filter.right_icon = Look.icon("Search")
	filter.size_flags_horizontal = SIZE_EXPAND_FILL
	filter.text_changed.connect(func(text: String) -> void: _worlds.filter = text)
	_regions.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_regions.add_item("*")
	_rest.tooltip_text = "Rest at the picked site."
	_travel.tooltip_text = "Take the player to the picked site, which must be activated."
	var gap := VSeparator.new()
	add_child(
		Look.row([filter, _left_out, _reset_actor, _rest, _travel, gap, _regions, _reset_region])
	)

	_why.selection_enabled = true
	_why.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_why.custom_minimum_size = Look.scaled(Vector2(0, 60))
	_why.size_flags_vertical = SIZE_EXPAND_FILL
	var details := _split(VSplitContainer.new(), _why, _changes)
	var right := _split(HSplitContainer.new(), details, _operations)
	right.size_flags_stretch_ratio = 2
	add_child(_split(HSplitContainer.new(), _worlds, right))

	var timer := Timer.new()
	timer.wait_time = SECONDS_BETWEEN_LOOKS
	timer.autostart = true
	timer.timeout.connect(_look)
	add_child(timer)
	_worlds.item_selected.connect(_look)
	_worlds.item_selected.connect(_update_buttons)
	_why.text = NOT_RUNNING
	_update_buttons()


func start() -> void:
	_is_running = true
	_worlds.forget()
	_operations.forget()
	_show_details({})
	_update_buttons()


## What was last seen stays on show.
func stop() -> void:
	_is_running = false
	_update_buttons()


func show_view(view: Dictionary) -> void:
	_worlds.show_view(view)
	_left_out.text = "%d more actors are not listed" % view.left_out if view.left_out else ""
	var listed := range(_regions.item_count).map(_regions.get_item_text)
	for region: String in view.regions:
		if region not in listed:
			_regions.add_item(region)
	if view.picked.get("id") == _worlds.picked().get("id"):
		_show_details(view.picked)
	_update_buttons()


func show_operation(operation: Dictionary) -> void:
	_operations.show_operation(operation)


func _show_details(details: Dictionary) -> void:
	var why: String = details.get("why", NOTHING_PICKED)
	if _why.text != why:
		_why.text = why
	_changes.empty()
	for change: Dictionary in details.get("changes", []):
		var property: String = change.property + (" (kept)" if change.kept else "")
		_changes.write(_changes.create_item(), [property, change.before, change.now])


func _look() -> void:
	if _is_running and is_visible_in_tree():
		asked.emit("look", [_worlds.picked().get("id", "")])


func _update_buttons() -> void:
	var picked := _worlds.picked() if _is_running else {}
	var is_site := WorldList.is_site(picked)
	_reset_region.disabled = not _is_running
	_reset_actor.disabled = picked.is_empty()
	_rest.disabled = not (is_site and picked.loaded)
	_travel.disabled = not (is_site and picked.state == RestSite.STATE_ACTIVATED)


func _on_reset_region() -> void:
	asked.emit("reset_region", [_regions.text])


func _ask_of_picked(method: String) -> void:
	asked.emit(method, [_worlds.picked().id])


static func _split(box: SplitContainer, first: Control, second: Control) -> SplitContainer:
	box.size_flags_horizontal = SIZE_EXPAND_FILL
	box.size_flags_vertical = SIZE_EXPAND_FILL
	box.add_child(first)
	box.add_child(second)
	return box

@tool
extends "../ui/title/screen.gd"
## Continue, New Game, Load and Quit. Drop it into any scene, and size it like any control.

## The player chose one of `extra_entries`.
signal entry_chosen(entry: String)

const SlotList := preload("slot_list.gd")
const SLOT_LIST: PackedScene = preload("slot_list.tscn")

## Shown above the entries, and translated. It may be empty.
@export var title: String = "":
	set(value):
		title = value
		if is_node_ready():
			_refresh()
## The game's own entries, such as "Options". They stand before Quit, and emit `entry_chosen`.
@export var extra_entries: PackedStringArray = []:
	set(value):
		extra_entries = value
		if is_node_ready():
			_refresh()

var _slots: SlotList
var _awaits_end_of_game: bool = false


func _add_parts() -> void:
	_slots = SLOT_LIST.instantiate()
	_slots.hide()
	_slots.back_requested.connect(_close_slots)
	_slots.game_opened.connect(game_opened.emit)
	# Beside the screen, not in it, so that the list takes the game's themes and not a built one.
	_screen.add_sibling(_slots)
	if not Engine.is_editor_hint():
		game_opened.connect(_on_game_opened.unbind(1))
		hidden.connect(_close_slots)
		WSRF.operation_completed.connect(_on_operation_completed)


func _refresh() -> void:
	var saves: Array[WSRFSaveInfo] = _saves()
	var can_continue: bool = saves.any(func(save: WSRFSaveInfo) -> bool: return not save.kept)
	var can_load: bool = not saves.is_empty()
	for slot: String in Slot.numbered():
		can_load = can_load or not Slot.new(slot, null).is_empty()
	_page.begin(tr(title), false)
	_page.add_choice(tr("Continue"), _open.bind(WSRF.continue_game), can_continue)
	_page.add_choice(tr("New Game"), _new_game)
	_page.add_choice(tr("Load"), _open_slots.bind(SlotList.Purpose.LOAD), can_load)
	for entry: String in extra_entries:
		_page.add_choice(tr(entry), entry_chosen.emit.bind(entry))
	# A page in a browser and an app on iOS can't close themselves.
	if not OS.has_feature("web") and not OS.has_feature("ios"):
		_page.add_choice(tr("Quit"), get_tree().quit)
	_page.end()


func _go_back() -> void:
	pass


func _new_game() -> void:
	var slots: PackedStringArray = Slot.numbered()
	if slots.size() == 1 and not WSRF.has_save(slots[0]):
		_open(WSRF.start_game.bind(slots[0]))
	else:
		_open_slots(SlotList.Purpose.NEW_GAME)


func _open_slots(purpose: SlotList.Purpose) -> void:
	if not _is_opening:
		_navigator.leave_all()
		_page.hide()
		_slots.purpose = purpose
		_slots.show()


func _close_slots() -> void:
	_slots.hide()
	if is_visible_in_tree():
		_refresh()
		_turn_to(_page)


## A title in a main scene that stays is hidden for as long as the game is played.
func _on_game_opened() -> void:
	_awaits_end_of_game = true
	hide()


func _on_operation_completed(result: WSRFResult) -> void:
	if _awaits_end_of_game and result.ok and result.kind == "end_game":
		_awaits_end_of_game = false
		show()

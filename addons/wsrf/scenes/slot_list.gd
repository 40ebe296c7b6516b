@tool
extends "../ui/title/screen.gd"
## The game's slots, each with its picture, place, play time and date. Drop it into any scene.

## The player pressed Back. That hint is shown only while something listens.
signal back_requested

enum Purpose {
	PLAY,  ## A used slot is continued, and an empty one starts a new game.
	LOAD,  ## Only a used slot can be chosen.
	NEW_GAME,  ## Any slot starts a new game. The player is asked before one is overwritten.
}

const Failures := preload("../ui/parts/failures.gd")
const TITLES: Dictionary[Purpose, String] = {
	Purpose.PLAY: "Choose a Slot", Purpose.LOAD: "Load", Purpose.NEW_GAME: "New Game"
}

## What choosing a slot does.
@export var purpose: Purpose = Purpose.PLAY:
	set(value):
		purpose = value
		if is_node_ready():
			_refresh()

var _question: Page
## The control that had the focus before the question.
var _asker: WeakRef = weakref(null)
## A save that is damaged past its start looks whole in a listing. This holds what loads have found.
var _failures: Dictionary[String, String] = {}


func _add_parts() -> void:
	_question = PAGE.instantiate()
	_question.hide()
	_question.back_requested.connect(_go_back)
	_screen.add_child(_question)


func _refresh() -> void:
	_question.hide()
	var saves: Dictionary[String, WSRFSaveInfo] = {}
	for save: WSRFSaveInfo in _saves():
		saves[save.slot] = save
	_page.begin(tr(TITLES[purpose]), back_requested.has_connections())
	for slot: String in Slot.numbered():
		_add(Slot.new(slot, saves.get(slot)))
		saves.erase(slot)
	if purpose != Purpose.NEW_GAME:
		var rest: Array[WSRFSaveInfo] = saves.values()
		_add_group(
			"Other Saves", rest.filter(func(save: WSRFSaveInfo) -> bool: return not save.kept)
		)
		_add_group("Recover", rest.filter(func(save: WSRFSaveInfo) -> bool: return save.kept))
	_page.end()
	if _is_active and not _page.visible:
		_turn_to(_page)


func _go_back() -> void:
	if not _question.visible:
		back_requested.emit()
		return
	_question.hide()
	_turn_to(_page)
	var asker: Control = _asker.get_ref()
	if asker:
		asker.grab_focus()


func _add_group(heading: String, saves: Array[WSRFSaveInfo]) -> void:
	if saves:
		_page.add_text(tr(heading), &"WSRFHeading")
	for save: WSRFSaveInfo in saves:
		_add(Slot.new(save.slot, save))


func _add(slot: Slot) -> void:
	slot.failure = _failures.get(slot.name, slot.failure)
	var can_start: bool = (
		purpose == Purpose.NEW_GAME or (purpose == Purpose.PLAY and slot.is_empty())
	)
	var entry: Page.SlotEntry = _page.add_slot(slot, can_start or (slot.save and not slot.failure))
	entry.pressed.connect(_choose.bind(slot))
	var warning: String = "This save will be gone for good."
	entry.delete_button.pressed.connect(_ask.bind(slot, "Delete", warning, _delete))


func _choose(slot: Slot) -> void:
	if slot.is_empty():
		_start(slot)
	elif purpose == Purpose.NEW_GAME:
		_ask(slot, "Overwrite", "A new game will take the place of this one.", _start)
	elif slot.is_kept():
		var text: String = "This earlier game goes back into its slot. The one there now is kept."
		_ask(slot, "Recover", text, _continue)
	else:
		_continue(slot)


func _ask(slot: Slot, verb: String, text: String, action: Callable) -> void:
	if _is_opening:
		return
	_asker = weakref(get_viewport().gui_get_focus_owner())
	_question.begin(slot.title(), true)
	_question.add_text(("%s\n%s" % [slot.place(), slot.times()]).strip_edges(), &"WSRFHeading")
	_question.add_text(tr(text), &"WSRFSentence")
	# Cancel comes first and has the focus, so that a double press does no harm.
	_question.add_choice(tr("Cancel"), _go_back)
	_question.add_choice(tr(verb), action.bind(slot))
	_question.end()
	_page.hide()
	_turn_to(_question)


func _delete(slot: Slot) -> void:
	WSRF.delete_save(slot.name)
	_failures.erase(slot.name)
	_refresh()


func _start(slot: Slot) -> void:
	_open(WSRF.start_game.bind(slot.name))


func _continue(slot: Slot) -> void:
	var ticket: WSRFTicket = _open(WSRF.continue_game.bind(slot.name))
	if not ticket:
		return
	if slot.is_kept():
		Slot.recover(ticket, slot.save.kept_from)
	ticket.completed.connect(_note_failure.bind(slot.name))


func _note_failure(result: WSRFResult, slot: String) -> void:
	if result.code in Failures.REASONS and is_inside_tree():
		_failures[slot] = result.code
		_refresh()

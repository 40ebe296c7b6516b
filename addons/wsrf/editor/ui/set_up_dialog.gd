@tool
extends ConfirmationDialog
## Set Up Game: reads the project, shows the proposals, and applies those that are ticked.

## The files have been changed, and `changes` can take that back.
signal applied(changes: Changes)

const Changes := preload("../apply/changes.gd")
const OpenFiles := preload("../apply/open_files.gd")
const Plan := preload("../apply/plan.gd")
const Proposal := preload("../evidence/proposal.gd")
const Survey := preload("../evidence/survey.gd")
const Look := preload("look.gd")
const ProposalTable := preload("proposal_table.gd")

const TITLE := "Set Up Game"
const WIDTH := 600.0
## How long it works before the editor may draw and take input again.
const SLICE_MSEC := 50
const INTRO := (
	"These are proposals for your saved files. Tick what is right; unsure ones are unticked. "
	+ "Apply saves your open scenes first, and can be taken back in one step."
)
const NOTHING := "There is nothing to propose. Add State marks a node by hand."
const NEXT := "Next, right-click a node for Make Rest Site, and then try Playtest."

var _message := Look.text("", WIDTH)
var _bar := ProgressBar.new()
var _table := ProposalTable.new()
## Lists the files that were changed, or not read, or the errors.
var _details := TextEdit.new()
var _take_back: Button
## The survey or the plan that is being worked on, and what follows it.
var _work: RefCounted
var _then: Callable


func _init(survey: Survey) -> void:
	title = TITLE
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	dialog_hide_on_ok = false
	_details.editable = false
	_details.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_details.custom_minimum_size = Look.scaled(Vector2(0, 90))
	_table.size_flags_stretch_ratio = 5
	_details.size_flags_vertical = Control.SIZE_EXPAND_FILL
	var column := VBoxContainer.new()
	for control: Control in [_message, _bar, _table, _details]:
		column.add_child(control)
	add_child(column)
	# On the right it would take the place of Apply, and catch a double click.
	_take_back = add_button("Take Back Last Apply")
	_take_back.pressed.connect(_on_take_back)
	_table.ticks_changed.connect(_count_ticks)
	confirmed.connect(_on_apply)
	_begin(survey, _show_proposals.bind(survey))


func _process(_delta: float) -> void:
	var end := Time.get_ticks_msec() + SLICE_MSEC
	while _work and visible and Time.get_ticks_msec() < end:
		var is_left: bool = _work.step()
		_bar.value = _work.progress() * _bar.max_value
		_message.text = "Reading %s" % _work.current
		if not is_left:
			_work = null
			_then.call()


## Takes changes back, or makes them again, in the files and in the editor. Await it for the errors.
static func carry_out(changes: Changes, action: Callable) -> PackedStringArray:
	var errors := OpenFiles.save(changes.files.keys())
	if errors.is_empty():
		errors = action.call()
	if errors.is_empty():
		await OpenFiles.reload(changes)
	return errors


func _begin(work: RefCounted, then: Callable) -> void:
	_work = work
	_then = then
	_bar.value = 0
	_show("Reading the project…", _bar)


func _show(message: String, main: Control, details: PackedStringArray = []) -> void:
	_message.text = message
	_bar.visible = main == _bar
	_table.visible = main == _table
	_details.visible = not details.is_empty()
	_details.text = "\n".join(details)
	get_ok_button().visible = main == _table
	cancel_button_text = "Cancel" if main else "Close"
	_take_back.visible = main != _bar and FileAccess.file_exists(Changes.journal())


func _show_proposals(survey: Survey) -> void:
	var unread: PackedStringArray = []
	for path in survey.unread:
		unread.append("%s was not read: %s" % [path, survey.unread[path]])
	_show(INTRO if survey.proposals else NOTHING, _table if survey.proposals else null, unread)
	_table.fill(survey.proposals)
	_count_ticks()


func _count_ticks() -> void:
	var count := _table.ticked().size()
	ok_button_text = "Apply %d" % count if count else "Apply"
	get_ok_button().disabled = count == 0


func _on_apply() -> void:
	var proposals := _table.ticked()
	var all := proposals.duplicate()
	for proposal in proposals:
		all.append_array(proposal.edits.filter(func(edit: Proposal) -> bool: return edit.sure))
	var errors := OpenFiles.save(all.map(func(it: Proposal) -> String: return it.scene))
	if errors:
		_show_errors(errors)
	else:
		var plan := Plan.new(proposals)
		_begin(plan, _write.bind(plan))


func _write(plan: Plan) -> void:
	var errors := plan.apply()
	if errors:
		_show_errors(errors)
	elif plan.changes.files.is_empty():
		_show("All of that was there already.", null)
	else:
		applied.emit(plan.changes)
		await OpenFiles.reload(plan.changes)
		var files := PackedStringArray(plan.changes.files.keys())
		_show("These files were changed. " + NEXT, null, plan.notes() + files)


func _on_take_back() -> void:
	var changes: Changes = Changes.last()
	var errors: PackedStringArray = ["There is nothing to take back."]
	if changes:
		_take_back.hide()
		errors = await carry_out(changes, changes.take_back)
	if errors:
		_show("It can't be taken back, so no file was changed.", null, errors)
	else:
		_show("These files were put back.", null, changes.files.keys())


func _show_errors(errors: PackedStringArray) -> void:
	_show("No file was changed. Mend what is listed below, or untick its row.", _table, errors)

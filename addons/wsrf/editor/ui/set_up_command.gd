@tool
extends Node
## Opens Set Up Game, and puts each Apply into the editor's undo.

const Changes := preload("../apply/changes.gd")
const Survey := preload("../evidence/survey.gd")
const Look := preload("look.gd")
const SetUpDialog := preload("set_up_dialog.gd")

const LABEL := SetUpDialog.TITLE + "…"
const OFFER := (
	"Set Up Game finds your player, enemies, pickups and levels, and proposes how to mark them.\n"
	+ "Nothing changes until you press Apply. You can also find it under Project > Tools."
)


## Asks whether to open it, once in a project.
func offer() -> void:
	var settings := EditorInterface.get_editor_settings()
	if settings.get_project_metadata("wsrf", "set_up_offered", false):
		return
	settings.set_project_metadata("wsrf", "set_up_offered", true)
	var dialog := ConfirmationDialog.new()
	dialog.title = "World State Reset Framework"
	dialog.dialog_text = OFFER
	dialog.ok_button_text = LABEL
	dialog.cancel_button_text = "Later"
	dialog.confirmed.connect(_open_from.bind(dialog))
	_show(dialog)


func open(survey := Survey.new()) -> SetUpDialog:
	var dialog := SetUpDialog.new(survey)
	dialog.applied.connect(_add_to_history)
	_show(dialog, Look.scaled(Vector2(1100, 680)))
	return dialog


## A plugin is enabled in Project Settings, which would hide the editor from the next steps.
func _open_from(offer_dialog: Window) -> void:
	var below := offer_dialog.get_parent().get_window()
	if below != get_window():
		below.hide()
	open.call_deferred()


## The files are saved already, so there is nothing to mark as unsaved.
func _add_to_history(changes: Changes) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(SetUpDialog.TITLE, UndoRedo.MERGE_DISABLE, self, false, false)
	history.add_do_method(self, &"_repeat", changes, &"apply")
	history.add_undo_method(self, &"_repeat", changes, &"take_back")
	history.commit_action(false)


func _repeat(changes: Changes, action: StringName) -> void:
	# Reloading a scene clears its history, which must not happen in the middle of an undo.
	await get_tree().process_frame
	var errors := await SetUpDialog.carry_out(changes, Callable(changes, action))
	if errors:
		var dialog := AcceptDialog.new()
		dialog.title = SetUpDialog.TITLE
		dialog.dialog_text = "No file was changed.\n\n" + "\n".join(errors)
		_show(dialog)


func _show(dialog: Window, size := Vector2i.ZERO) -> void:
	dialog.theme = EditorInterface.get_editor_theme()
	dialog.popup_exclusive_centered_clamped(self, size, 0.9)
	dialog.visibility_changed.connect(dialog.queue_free)
	tree_exiting.connect(dialog.queue_free)

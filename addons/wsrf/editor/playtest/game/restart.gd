extends "part.gd"
## Starts the game anew, and continues from the save that the loop has made.

const Returns := preload("returns.gd")
const Unmarked := preload("unmarked.gd")


func _play() -> bool:
	_reporter.say("restarting the game", 0.0, true)
	var first := Stage.main_scene()
	await _stage.boot(first if first else _notes.entrance)
	await _stage.seconds(0.5)
	await _stage.until(func() -> bool: return not WSRF.is_busy(), Stage.OPENING_SECONDS)
	_errors.during = "a restart and a load"
	if not await _succeeds(WSRF.quick_load(SLOT) if _notes.stays else WSRF.continue_game(SLOT)):
		return false
	# A save from a level without a player names no level.
	if _stage.level() == null and not await _succeeds(WSRF.go_to(_reporter.job.level)):
		return false
	_reporter.say("watching the level after a load", 0.5)
	await _stage.frames(2)
	_stage.note_player()
	var after := await _watch_outcome()
	var left: Array[Dictionary] = []
	left.assign(_notes.left)
	var saved: Array[Dictionary] = []
	saved.assign(_notes.saved)
	var returns := Returns.new(_census, _fresh, _wording)
	returns.judge("a save and a restart", saved, after)
	returns.judge_gains(_notes.gains, _notes.earned, after[-1])
	Unmarked.new(_census, _fresh, _wording, _notes).judge_losses(left, after[-1])
	return true

extends "part.gd"
## Plays the loop: it dies, rests, leaves and returns, and saves, each time after disturbing all.

const Nodes := preload("../../nodes.gd")
const Death := preload("death.gd")
const Resets := preload("resets.gd")
const Returns := preload("returns.gd")
const Unmarked := preload("unmarked.gd")

var _resets: Resets
var _unmarked: Unmarked
var _death: Death
## The region and the reason of each reset since the last disturbance.
var _requests: Array[Array] = []


func _play() -> bool:
	_reporter.say("opening the level", 0.0, true)
	if not await _stage.open(_notes.entrance):
		return _give_up("it did not open a second time.")
	_reporter.say("watching a fresh level", 0.05)
	_resets = Resets.new(_census, _fresh, _wording, _look())
	_fresh.add_run(await _watch(FRESH))
	_unmarked = Unmarked.new(_census, _fresh, _wording, _notes)
	_death = Death.new(_stage, _disturber, _wording, _notes.controls)
	WSRF.reset_started.connect(_on_reset_started)
	_notes.earned = {}
	for step: Callable in [_die, _rest, _die_again, _leave_and_return, _save]:
		var goes_on: bool = await step.call()
		_report_errors()
		if not goes_on:
			return false
	return true


func _die() -> bool:
	if WSRF.get_player() == null:
		return true
	if not await _disturb(0, 0.1):
		return false
	_reporter.say("letting the player die", 0.2)
	_errors.during = "a death"
	var before := _look()
	_notes.earned = before
	if not await _death.die(false):
		return false
	await _stage.go_home()
	var after := await _watch_outcome()
	_unmarked.excuse(before, after[-1])
	_resets.judge("a death", _requests, before, after)
	return await _death.judge(_fresh, after[-1])


func _rest() -> bool:
	if not await _disturb(1, 0.35):
		return false
	_reporter.say("resting", 0.45)
	_errors.during = "a rest"
	var site := _site()
	if site and site.get_state() != RestSite.STATE_ACTIVATED:
		await _stage.finish(site.activate())
		WSRF.close_menu()
	var before := _look()
	_unmarked.note_spawns(before)
	var result: WSRFResult = await _stage.finish(site.rest()) if site else null
	# The game may have its own conditions for a rest.
	if not (result and result.ok) and not await _succeeds(WSRF.reset_region("*", WSRF.REASON_REST)):
		return false
	WSRF.close_menu()
	await _stage.frames(2)
	var after := await _watch_outcome()
	_resets.judge("a rest", _requests, before, after)
	_unmarked.judge_spawns(after[-1])
	return true


## This death has a checkpoint, and comes by other means if there are any.
func _die_again() -> bool:
	if WSRF.get_player() == null:
		return true
	_reporter.say("letting the player die again", 0.55)
	_errors.during = "a death"
	if not await _death.die(true):
		return false
	await _stage.go_home()
	await _stage.seconds(LATER[-1])
	return await _death.judge(_fresh, _look())


func _leave_and_return() -> bool:
	if not await _disturb(1, 0.65):
		return false
	var left := await _watch(LATER)
	_notes.left = left
	if _notes.stays:
		await _stage.go_home()
		_notes.saved = await _watch(LATER)
		return true
	_reporter.say("leaving the level and returning", 0.8, true)
	_errors.during = "a return to the level"
	# Other parameters make the scene another world, which suits whatever holds this one.
	var scene: String = _reporter.job.level
	var parameters := WSRF.get_world_parameters()
	var elsewhere := parameters.merged({wsrf_playtest = true})
	if not await _succeeds(WSRF.go_to_generated(scene, elsewhere)):
		return false
	if not await _succeeds(WSRF.go_to_generated(scene, parameters)):
		return false
	_reporter.say("watching the level after a return", 0.85)
	await _stage.go_home()
	var after := await _watch_outcome()
	Returns.new(_census, _fresh, _wording).judge("leaving and returning", left, after)
	_notes.saved = after.slice(1)
	return true


func _save() -> bool:
	_reporter.say("saving", 0.95)
	_errors.during = "a save"
	return await _succeeds(WSRF.quick_save(SLOT))


func _disturb(turn: int, progress: float) -> bool:
	_reporter.say("disturbing the level", progress)
	var is_whole: bool = _stage.level() != null and await _disturber.disturb(turn)
	_requests.clear()
	return (
		is_whole
		or _give_up("it ended, or its player died, while Playtest was %s." % _reporter.doing())
	)


func _site() -> RestSite:
	for site: RestSite in Nodes.find_all(_stage.level(), "RestSite"):
		var profile := site.get_effective_profile()
		if profile and profile.can_rest:
			return site
	return null


func _on_reset_started(request: WSRFResetRequest) -> void:
	_requests.append([request.region, request.reason])

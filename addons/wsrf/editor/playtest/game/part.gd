@abstract
extends RefCounted
## One of a level's three processes. Each goes on from the notes of the one before.

const Census := preload("census.gd")
const Controls := preload("controls.gd")
const Disturber := preload("disturber.gd")
const Errors := preload("errors.gd")
const Fresh := preload("fresh.gd")
const Portrait := preload("portrait.gd")
const Reporter := preload("reporter.gd")
const Stage := preload("stage.gd")
const Wording := preload("wording.gd")

const SLOT := "playtest"
## The seconds after an event at which the game is looked at, beside at once.
const LATER: Array[float] = [2.0, 3.5]
## Those for a fresh level. They include the others, and go beyond them.
const FRESH: Array[float] = [0.5, 1.1, 2.0, 3.5, 4.3]

var _reporter: Reporter
var _stage: Stage
var _census: Census
var _fresh: Fresh
var _disturber: Disturber
var _wording: Wording
var _errors := Errors.new()
var _notes: Dictionary


func _init(reporter: Reporter) -> void:
	_reporter = reporter
	_notes = reporter.mailbox.read("notes")
	reporter.job.level = _notes.get("level", reporter.job.level)
	_stage = Stage.new(reporter)
	_census = Census.new(_stage)
	_census.about = _notes.get_or_add("about", {})
	_fresh = Fresh.new(_census, _notes.get("fresh", {}))
	_disturber = Disturber.new(_stage, reporter)
	_disturber.spared = _notes.get_or_add("spared", {})
	_disturber.answers = _notes.get_or_add("answers", {})
	_wording = Wording.new(_census, reporter)
	_errors.usual = _notes.get_or_add("errors", {})
	OS.add_logger(_errors)


## False if the level's other processes have nothing to go on from.
func run() -> bool:
	var goes_on: bool = await _play()
	_report_errors()
	if _errors.own_fault:
		_give_up("Playtest itself met an error. Please report it: " + _errors.own_fault)
	OS.remove_logger(_errors)
	_notes.fresh = _fresh.to_notes()
	if goes_on and not _reporter.mailbox.write("notes", _notes):
		return _give_up("its notes could not be written. Is the disk full?")
	return goes_on


@abstract func _play() -> bool


func _look() -> Dictionary:
	return Portrait.take(_census)


## Portraits at those seconds from now.
func _watch(moments: Array[float]) -> Array[Dictionary]:
	var portraits: Array[Dictionary] = []
	var now := 0.0
	for moment in moments:
		await _stage.seconds(moment - now)
		now = moment
		portraits.append(_look())
	return portraits


## Portraits of now, and of some seconds later.
func _watch_outcome() -> Array[Dictionary]:
	var portraits: Array[Dictionary] = [_look()]
	portraits.append_array(await _watch(LATER))
	return portraits


## Whether an operation went well. If not, that is a finding.
func _succeeds(ticket: WSRFTicket) -> bool:
	var result: WSRFResult = await _stage.finish(ticket)
	if result and not result.ok:
		var message := 'While Playtest was %s, the operation "%s" ended with %s. %s'
		message %= [_reporter.doing(), result.kind, result.code, result.message]
		_reporter.find("operation_failed", message.strip_edges())
	return result != null and result.ok


func _give_up(reason: String) -> bool:
	_reporter.find("not_played", "This level was not played to the end, since " + reason)
	return false


func _report_errors() -> void:
	for error in _errors.take_new():
		var at := " at %s:%d" % [error.script, error.line] if error.script else ""
		var message := "After %s the game printed an error%s that it does not print otherwise: %s"
		var details := {origin = at if at else error.text}
		var nodes := _census.nodes()
		for key in nodes:
			var script: Script = nodes[key].get_script()
			if script and script.resource_path == error.script:
				details.merge(_census.about[key].place)
		message %= [error.during, at, error.text]
		if error.during == Errors.MARKING:
			message += " Have the script skip that child, or take the component away."
		_reporter.find("script_error", message, details)

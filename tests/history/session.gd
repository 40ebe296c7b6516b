extends Node
## An autoload that plays a history in a process of its own, up to a step that quits or a fault.
##
## The history comes and goes as a dictionary in a file. The test fills in `seed`, `parts`, `length`
## and `written` (steps to play in place of random ones); a session adds the rest.

const Controls := preload("controls.gd")
const Judge := preload("judge.gd")
const Log := preload("../runner/log.gd")
const Model := preload("model.gd")
const Picker := preload("picker.gd")
const Setup := preload("setup.gd")
const Step := preload("step.gd")
const FILE := "user://history"
const ARGUMENT := "--history"
const STEP_SECONDS := 30
## WSRF may warn of work that was cut short, and of pickups that it can't tell apart, by node.
const MAY_WARN_OF := ["Gate", "FadingCoin", "ConsumedBoss", "Lift", "LateCoin"]

var _history: Dictionary
var _setup: Setup
var _model: Model
var _judge: Judge
var _controls: Controls
var _log := Log.new()
var _deadline := INF


func _ready() -> void:
	set_process(false)
	if ARGUMENT in OS.get_cmdline_user_args():
		_begin.call_deferred()


## A script error or an endless wait stops `_play`, so they are watched for from outside it.
func _process(_delta: float) -> void:
	var faults := _logged_faults()
	if Time.get_ticks_msec() > _deadline:
		faults.append("the step did not end")
	if faults:
		_end(faults)


static func read() -> Dictionary:
	return FileAccess.open(FILE, FileAccess.READ).get_var()


static func write(history: Dictionary) -> void:
	FileAccess.open(FILE, FileAccess.WRITE).store_var(history)


static func is_excused(warning: String) -> bool:
	return MAY_WARN_OF.any(func(node_name): return node_name in warning)


func _begin() -> void:
	_history = read()
	_setup = Setup.new(_history.seed, _history.parts)
	_model = Model.new(_setup)
	_judge = Judge.new(_model, get_tree())
	_controls = Controls.new(_setup, _judge, get_tree())
	_controls.site_ids = _history.get_or_add("site_ids", {})
	_controls.world_ids = _history.get_or_add("world_ids", {})
	for field: String in Model.FIELDS:
		_model.set(field, _history.get(field, _model.get(field)))
	Doors.under_main = _setup.under_main
	ProjectSettings.set_setting("wsrf/save/resume_in_place", _setup.resumes_in_place)
	OS.add_logger(_log)
	set_process(true)
	_end(await _play())


func _play() -> Array:
	await _controls.frames(1)
	var picker := Picker.new(_setup, _model)
	_deadline = Time.get_ticks_msec() + STEP_SECONDS * WSRFTest.slowness() * 1000
	await _controls.play(Step.new("title" if _history.steps else "new_game"))
	var faults := await _settle_and_judge()
	while faults.is_empty() and is_processing():
		var step := _next_step(picker)
		if step == null:
			_history.finished = true
			break
		_history.steps.append(step.text)
		_deadline = Time.get_ticks_msec() + STEP_SECONDS * WSRFTest.slowness() * 1000
		_model.apply(step)
		await _controls.play(step)
		if step.ends_process():
			break
		if step.haste == Step.SOON:
			await _controls.frames(4)
		elif step.haste == "":
			faults = await _settle_and_judge()
	return faults


func _next_step(picker: Picker) -> Step:
	var count: int = _history.steps.size()
	var is_hurried: bool = count > 0 and Step.new(_history.steps.back()).haste != ""
	var is_long_enough: bool = _history.length > 0 and count >= _history.length
	if is_long_enough and not is_hurried and _history.written.is_empty():
		_history.length = 0
		_history.written = _last_look()
	if _history.written:
		return Step.new(_history.written.pop_front())
	return picker.pick(count) if _history.length > 0 else null


## The steps that end a random history: a look at every room, so that every thing is counted.
func _last_look() -> Array:
	var steps := ["put %s 40" % _model.level()] if _model.held() else []
	for level: String in Setup.LEVELS:
		var way := "go %s start" if level == _setup.generated else "leave change_scene %s"
		steps += [way % level, "walk between"]
	return steps


func _settle_and_judge() -> Array:
	await _controls.settle()
	return _judge.faults()


func _logged_faults() -> Array:
	var faults := []
	for entry in _log.entries():
		if entry.kind == "error" or (entry.kind == "warning" and not is_excused(entry.text)):
			faults.append("%s: %s" % [entry.kind, entry.text])
	return faults


func _end(faults: Array) -> void:
	if not is_processing():
		return
	set_process(false)
	OS.remove_logger(_log)
	for field: String in Model.FIELDS:
		_history[field] = _model.get(field)
	_history.faults = faults if faults else _logged_faults()
	write(_history)
	get_tree().quit()

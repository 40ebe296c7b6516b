extends Logger
## Collects the errors that the game prints, on any thread.

## A process without a window has stand-ins for these servers, which print errors of their own.
const STAND_INS: PackedStringArray = ["servers/rendering", "display_server", "servers/display"]
const MARKING := "adding a StateComponent"
const OWN_SCRIPTS := "res://addons/wsrf/editor/"

## An error in Playtest's own scripts, after which it may have missed something.
var own_fault := ""
## What the loop is doing. Empty while the game runs without it.
var during := ""
## The errors that the game prints without the loop.
var usual: Dictionary = {}

var _others: Dictionary[String, Dictionary] = {}
var _mutex := Mutex.new()
var _numbers := RegEx.create_from_string("\\d+")


## Takes the errors that came only with the loop. Each has `text`, `script`, `line` and `during`.
func take_new() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	_mutex.lock()
	for key in _others:
		if key not in usual:
			found.append(_others[key])
			usual[key] = true
	_mutex.unlock()
	return found


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_notify: bool,
	type: int,
	traces: Array[ScriptBacktrace]
) -> void:
	if type == ERROR_TYPE_WARNING or Array(STAND_INS).any(file.contains):
		return
	# An operation that fails is told of by whoever waits for it.
	if (rationale + code).match("WSRF: * ended with *"):
		return
	if type == ERROR_TYPE_SCRIPT and file.begins_with(OWN_SCRIPTS):
		own_fault = "%s at %s:%d" % [rationale if rationale else code, file, line]
		return
	var error := {text = rationale if rationale else code, script = "", line = 0, during = during}
	if type == ERROR_TYPE_SCRIPT:
		error.merge({script = file, line = line}, true)
	for trace in traces:
		for frame in trace.get_frame_count():
			if (
				not error.script
				and not trace.get_frame_file(frame).begins_with("res://addons/wsrf")
			):
				error.merge(
					{script = trace.get_frame_file(frame), line = trace.get_frame_line(frame)}, true
				)
	var key := "%s:%d:%s" % [error.script, error.line, _numbers.sub(error.text, "", true)]
	_mutex.lock()
	# A script that goes through its children may trip over the one that marks its node.
	if type == ERROR_TYPE_SCRIPT and "'StateComponent'" in error.text:
		_others[key] = error.merged({during = MARKING}, true)
	elif during.is_empty():
		usual[key] = true
	elif key not in _others:
		_others[key] = error
	_mutex.unlock()

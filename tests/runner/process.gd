@tool
class_name WSRFTestProcess
extends RefCounted
## Another process, started by a test.

const TROUBLE := ["ERROR:", "WARNING:", "panicked at", "Leaked instance", "handle_crash"]

## What it has printed so far.
var output := ""
## What it has written to standard error so far.
var errors := ""
var exit_code := -1
var pid: int

var _pipes: Dictionary
var _running := true


func _init(program: String, arguments: PackedStringArray) -> void:
	_pipes = OS.execute_with_pipe(program, arguments, false)
	pid = _pipes.pid


func is_running() -> bool:
	if _running and not OS.is_process_running(pid):
		_running = false
		exit_code = OS.get_process_exit_code(pid)
	output += _drain(_pipes.stdio)
	errors += _drain(_pipes.stderr)
	return _running


## Waits until it has printed `text`. False if it ended first.
func said(text: String) -> bool:
	while is_running() and text not in output:
		await _pause()
	return text in output


## Waits for its end, and returns the exit code.
func finished() -> int:
	while is_running():
		await _pause()
	return exit_code


## Ends it at once, as a power cut would.
func kill() -> void:
	if is_running():
		OS.kill(pid)
		_running = false


## The errors, warnings, panics and leaks that it reported, but for those its own runner judged.
func trouble() -> PackedStringArray:
	var found: PackedStringArray = []
	var judged := false
	for line in errors.split("\n"):
		if line.begins_with("@@ "):
			judged = line.begins_with("@@ begin")
		elif not judged and TROUBLE.any(func(sign): return sign in line):
			found.append(line)
	return found


func _pause() -> void:
	OS.delay_msec(5 * WSRFTest.slowness())
	await Engine.get_main_loop().process_frame


## On Windows, lines end in CRLF, and to ask for a pipe's length is an error once it has closed.
static func _drain(pipe: FileAccess) -> String:
	var bytes := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while more:
		bytes.append_array(more)
		more = pipe.get_buffer(4096)
	return bytes.get_string_from_utf8().replace("\r", "")

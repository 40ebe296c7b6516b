@tool
extends RefCounted
## One headless process of the game, whose user:// lies in a folder of its own.

const Mailbox := preload("mailbox.gd")

const SCRIPT := "res://addons/wsrf/editor/playtest/game/main.gd"
## Godot puts user:// under the folder that this variable names, a custom user directory too.
const HOMES: Dictionary[String, String] = {"Windows": "APPDATA", "macOS": "HOME"}
const OTHER_HOME := "XDG_DATA_HOME"

## What the process has last said of itself. See `Mailbox`.
var news := {}
## It was ended because it drew no frame for too long.
var has_hung := false
var exit_code := 0
## The end of what it wrote to standard error.
var last_words := ""

var _mailbox: Mailbox
var _pipes: Dictionary
var _heard_at := Time.get_ticks_msec()


## `job` is plain data for `game/main.gd`. Processes with one folder share their user://.
func _init(folder: String, job: Dictionary) -> void:
	_mailbox = Mailbox.new(folder)
	_mailbox.write("job", job)
	_mailbox.write("news", {})
	var project := ProjectSettings.globalize_path("res://")
	var arguments: PackedStringArray = ["--headless", "--quiet", "--fixed-fps", "60"]
	arguments.append_array(["--path", project, "--log-file", folder.path_join("godot.log")])
	arguments.append_array(["-s", SCRIPT, "--", folder.uri_encode()])
	var variable: String = HOMES.get(OS.get_name(), OTHER_HOME)
	var had_one := OS.has_environment(variable)
	var home := OS.get_environment(variable)
	OS.set_environment(variable, folder)
	_pipes = OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	if had_one:
		OS.set_environment(variable, home)
	else:
		OS.unset_environment(variable)


## False once it has ended, or has been ended after `patience` seconds without a frame.
func poll(patience: float) -> bool:
	if _pipes.is_empty():
		return false
	var is_running := OS.is_process_running(_pipes.pid)
	_drain(_pipes.stdio)
	last_words = (last_words + _drain(_pipes.stderr)).right(4000)
	var latest := _mailbox.read("news")
	if latest and latest.get("serial") != news.get("serial"):
		news = latest
		_heard_at = Time.get_ticks_msec()
	# Loading takes far longer than any frame.
	var seconds := patience * (4.0 if news.get("is_loading", true) else 1.0)
	if not is_running:
		exit_code = OS.get_process_exit_code(_pipes.pid)
		_pipes = {}
	elif news.get("is_done") or Time.get_ticks_msec() - _heard_at > seconds * 1000.0:
		has_hung = not news.get("is_done")
		end()
	return not _pipes.is_empty()


func end() -> void:
	if _pipes:
		OS.kill(_pipes.pid)
		_pipes = {}


## A full pipe would stop the game.
static func _drain(pipe: FileAccess) -> String:
	var bytes := PackedByteArray()
	var more := pipe.get_buffer(4096)
	while more:
		bytes.append_array(more)
		# A game may print without end.
		more = pipe.get_buffer(4096) if bytes.size() < 1 << 20 else PackedByteArray()
	return bytes.get_string_from_utf8().replace("\r", "")

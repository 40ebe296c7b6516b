extends RefCounted
## Tells the process that started this one how far it has got, and what it has found.

const Mailbox := preload("../mailbox.gd")

const WARNINGS: PackedStringArray = ["unmarked_change", "rolled_value", "not_played"]
const BEAT_MSEC := 250

var job: Dictionary
var mailbox: Mailbox

var _news := {serial = 0, findings = [], is_loading = true}
var _sent_at := 0


func _init(folder: String) -> void:
	mailbox = Mailbox.new(folder)
	job = mailbox.read("job")


## `doing` ends the sentence "The game hung while Playtest was".
func say(doing: String, progress := -1.0, is_loading := false) -> void:
	_news.merge({doing = doing, is_loading = is_loading}, true)
	if progress >= 0.0:
		_news.progress = progress
	_send()


func doing() -> String:
	return _news.get("doing", "")


## `details` may have `scene`, `node`, `origin`, `remedy` and `severity`.
func find(code: String, message: String, details := {}) -> void:
	var severity := "warning" if code in WARNINGS else "error"
	var row := {code = code, message = message, severity = severity, scene = job.level}
	row.node = "." if job.level else ""
	_news.findings.append(row.merged(details, true))
	_send()


func withdraw(code: String) -> void:
	_news.findings = _news.findings.filter(func(row: Dictionary) -> bool: return row.code != code)
	_send()


## Shows that frames still come.
func beat() -> void:
	if Time.get_ticks_msec() - _sent_at > BEAT_MSEC:
		_send()


func finish(result: Variant) -> void:
	_news.merge({is_done = true, result = result}, true)
	_send()


func _send() -> void:
	_news.serial += 1
	_sent_at = Time.get_ticks_msec()
	mailbox.write("news", _news)

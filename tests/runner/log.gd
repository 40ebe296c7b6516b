@tool
extends Logger
## Collects what the engine logs, on any thread.

## The web plays sounds as samples, which a headless game can't. As streams they would never end
## there, since no thread mixes them.
const NO_SAMPLES := "the driver doesn't support sample playback"

var _entries: Array[Dictionary] = []
var _mutex := Mutex.new()


## Every entry so far, as {kind, text, script}. The kind is "error", "warning" or "print".
func entries() -> Array[Dictionary]:
	_mutex.lock()
	var copy := _entries.duplicate()
	_mutex.unlock()
	return copy


func _log_error(_function, file, _line, code, rationale, _notify, type, _backtraces) -> void:
	if NO_SAMPLES in code and OS.has_feature("web"):
		return
	var kind := "warning" if type == ERROR_TYPE_WARNING else "error"
	_add(kind, rationale if rationale else code, file if type == ERROR_TYPE_SCRIPT else "")


func _log_message(message: String, error: bool) -> void:
	if not error:
		_add("print", message.trim_suffix("\n"), "")


func _add(kind: String, text: String, script: String) -> void:
	_mutex.lock()
	_entries.append({kind = kind, text = text, script = script})
	_mutex.unlock()

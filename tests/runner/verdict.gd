@tool
extends RefCounted
## Decides whether one test passed, from its checks and from what the engine logged meanwhile.

const Log := preload("log.gd")

var checks := 0
## False during `before_each` and `after_each`, whose checks would let an empty test pass.
var is_counting := true
var failures: PackedStringArray = []
var expected: Array[Dictionary] = []
var logger := Log.new()


func _init() -> void:
	OS.add_logger(logger)


func count_checks(count: int) -> void:
	if is_counting:
		checks += count


func has_script_error(script: Script) -> bool:
	return logger.entries().any(func(entry): return entry.script == script.resource_path)


## Stops listening, prints what went wrong, and returns whether all was well.
func close(needs_checks := true) -> bool:
	OS.remove_logger(logger)
	var left := logger.entries().filter(func(entry): return entry.kind != "print")
	for wanted in expected:
		var found := left.filter(func(e): return e.kind == wanted.kind and wanted.text in e.text)
		if found.size() < maxi(wanted.times, 1):
			var counts := [wanted.kind, wanted.text, maxi(wanted.times, 1), found.size()]
			failures.append('expected the %s "%s" %d time(s), but saw it %d' % counts)
		for entry in found if wanted.times < 0 else found.slice(0, wanted.times):
			left.erase(entry)
	for entry in left:
		failures.append("unexpected %s: %s" % [entry.kind, entry.text])
	if needs_checks and checks == 0 and failures.is_empty():
		failures.append("the test checked nothing")
	for failure in failures:
		printerr("  FAILED ", failure.replace("\n", "\n    "))
	return failures.is_empty()

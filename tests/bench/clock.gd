## Counts the main thread's microseconds or, under callgrind, its thousands of instructions.

## Callgrind writes its counts into this folder. `cargo xtask bench --instructions` sets that up.
static var _counts := OS.get_environment("WSRF_COUNTS")
static var _instructions := 0


static func _static_init() -> void:
	if _counts:
		var arguments := ["--pid=%d" % OS.get_process_id(), "instrumentation", "on"]
		var request := OS.create_process("vgdb", arguments)
		# Valgrind listens only while the program runs.
		while OS.is_process_running(request):
			pass


## The name of a thousand ticks.
static func unit() -> String:
	return "Mi" if _counts else "ms"


static func ticks() -> int:
	if not _counts:
		return Time.get_ticks_usec()
	# Callgrind writes its counts when `setenv` is called, and starts from zero at `unsetenv`.
	OS.set_environment("WSRF_TICK", "")
	for file in DirAccess.get_files_at(_counts):
		var path := _counts.path_join(file)
		var header := (
			FileAccess.open(path, FileAccess.READ).get_buffer(4096).get_string_from_ascii()
		)
		if "\nsummary: " in header:
			_instructions += header.get_slice("\nsummary: ", 1).get_slice("\n", 0).to_int()
			DirAccess.remove_absolute(path)
	OS.unset_environment("WSRF_TICK")
	return _instructions / 1000

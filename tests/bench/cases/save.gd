extends "../case.gd"


func run() -> void:
	var entries := {}
	for size: int in sizes:
		var tenths := range(10).map(func(_index): return Levels.of_enemies(size / 10, true))
		var preset := Levels.make(
			{Enemies = ["enemy", size]}, true, StateComponent.MEMORY_DESTROYED
		)
		entries[["manual", size]] = [visit.bind([Levels.of_enemies(size, false)]), save_by_hand]
		entries[["save", size]] = [visit.bind([Levels.of_enemies(size, true)]), save]
		entries[["tenths", size]] = [visit.bind(tenths), save]
		entries[["preset", size]] = [visit.bind([preset]), save]
	var times := await race(entries)
	for size: int in sizes:
		var manual: float = times[["manual", size]]
		compare("save of %d, main thread / the manual's" % size, times[["save", size]], manual, 0.6)
		compare("the same with 9 worlds in 10 unloaded", times[["tenths", size]], manual, 0.1)
		compare("the same with the Enemy preset's own memory", times[["preset", size]], manual)
		await _compare_files(size)
	compare_growth("save", times)


func _compare_files(size: int) -> void:
	await visit([Levels.of_enemies(size, true)])
	save_by_hand()
	await save()
	var ours := _kibibytes("user://wsrf/quick.json")
	compare("save of %d, size / the manual's" % size, ours, _kibibytes(RIVAL_FILE), 0.3, "KiB")
	await finish(WSRF.quick_load())
	require(enemies().size() == size - size / 20, "the save holds the kills")


func _kibibytes(path: String) -> float:
	return FileAccess.get_file_as_bytes(path).size() / 1024.0

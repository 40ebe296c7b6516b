extends "../case.gd"

const RIVAL_FILE := "user://savegame.save"


func run() -> void:
	var entries := {}
	for size: int in sizes:
		var tenths := range(10).map(func(_index): return Levels.of_enemies(size / 10, true))
		var preset := Levels.make(
			{Enemies = ["enemy", size]}, true, StateComponent.MEMORY_DESTROYED
		)
		entries[["manual", size]] = [visit.bind([Levels.of_enemies(size, false)]), _save_by_hand]
		entries[["save", size]] = [visit.bind([Levels.of_enemies(size, true)]), save]
		entries[["tenths", size]] = [visit.bind(tenths), save]
		entries[["preset", size]] = [visit.bind([preset]), save]
	var times := await race(entries)
	for size: int in sizes:
		var manual: float = times[["manual", size]]
		compare("save of %d, main thread / the manual's" % size, times[["save", size]], manual, 1.0)
		compare("the same with 9 worlds in 10 unloaded", times[["tenths", size]], manual, 0.1)
		compare("the same with the Enemy preset's own memory", times[["preset", size]], manual)
		await _compare_files(size)
	compare_growth("save", times)


func _compare_files(size: int) -> void:
	await visit([Levels.of_enemies(size, true)])
	_save_by_hand()
	await save()
	var ours := _kibibytes("user://wsrf/quick.json")
	compare("save of %d, size / the manual's" % size, ours, _kibibytes(RIVAL_FILE), 0.3, "KiB")
	await finish(WSRF.quick_load())
	require(enemies().size() == size - size / 20, "the save holds the kills")


func _save_by_hand() -> void:
	var file := FileAccess.open(RIVAL_FILE, FileAccess.WRITE)
	for node in get_tree().get_nodes_in_group("persist"):
		file.store_line(JSON.stringify(node.call("save")))


func _kibibytes(path: String) -> float:
	return FileAccess.get_file_as_bytes(path).size() / 1024.0

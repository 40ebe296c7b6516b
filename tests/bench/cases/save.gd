extends "../case.gd"

const RIVAL_FILE := "user://savegame.save"


func run() -> void:
	var times := []
	for size: int in sizes:
		var manual := await measure(visit.bind([Levels.of_enemies(size, false)]), _save_by_hand)
		times.append(await measure(visit.bind([Levels.of_enemies(size, true)]), save))
		compare("save of %d, main thread / the manual's" % size, times[-1], manual, 1.0)
		var ours := _kibibytes("user://wsrf/quick.json")
		compare("save of %d, size / the manual's" % size, ours, _kibibytes(RIVAL_FILE), 0.3, "KiB")
		await finish(WSRF.quick_load())
		require(enemies().size() == size - size / 20, "the save holds the kills")

		var worlds := range(10).map(func(_index): return Levels.of_enemies(size / 10, true))
		var mostly_unloaded := await measure(visit.bind(worlds), save)
		compare(
			"save of %d, 9 worlds in 10 unloaded / the manual's" % size,
			mostly_unloaded,
			manual,
			0.1
		)
	compare_growth("save", times)


func _save_by_hand() -> void:
	var file := FileAccess.open(RIVAL_FILE, FileAccess.WRITE)
	for node in get_tree().get_nodes_in_group("persist"):
		file.store_line(JSON.stringify(node.call("save")))


func _kibibytes(path: String) -> float:
	return FileAccess.get_file_as_bytes(path).size() / 1024.0

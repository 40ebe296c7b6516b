extends "../case.gd"


func run() -> void:
	var entries := {}
	for size: int in sizes:
		entries[["bare", size]] = [clear, change_to.bind(Levels.of_enemies(size, false))]
		entries[["level load", size]] = [clear, change_to.bind(Levels.of_enemies(size, true))]
	var times := await race(entries)
	await fight()
	await reset()
	require_fresh(sizes[-1])
	for size: int in sizes:
		var label := "level load of %d / the bare level" % size
		compare(label, times[["level load", size]], times[["bare", size]], 1.6)
	compare_growth("level load", times)

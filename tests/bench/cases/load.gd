extends "../case.gd"


func run() -> void:
	var times := []
	for size: int in sizes:
		var bare := await measure(clear, change_to.bind(Levels.of_enemies(size, false)))
		times.append(await measure(clear, change_to.bind(Levels.of_enemies(size, true))))
		await fight()
		await finish(WSRF.reset_region("Enemies"))
		require_fresh(size)
		compare("level load of %d / the bare level" % size, times[-1], bare, 1.6)
	compare_growth("level load", times)

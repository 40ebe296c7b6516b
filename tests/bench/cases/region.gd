extends "../case.gd"


func run() -> void:
	var times := []
	for others: int in [0, sizes[-1]]:
		await start(Levels.make({Enemies = ["enemy", 100], Others = ["enemy", others]}, true))
		times.append(await measure(fight, func(): await finish(WSRF.reset_region("Enemies"))))
		require_fresh(100)
	compare("reset of 100 beside %d others / alone" % sizes[-1], times[1], times[0], 1.5)

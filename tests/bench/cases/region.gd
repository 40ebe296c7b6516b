extends "../case.gd"
## A reset that re-creates anything reads every script's object variables once, in any region.


func run() -> void:
	var with_kills := []
	var without := []
	for others: int in [0, sizes[-1]]:
		await start(Levels.make({Enemies = ["enemy", 100], Others = ["enemy", others]}, true))
		with_kills.append(await measure(fight, _reset))
		without.append(await measure(fight.bind(false), _reset))
		require_fresh(100)
	var label := "reset of 100 beside %d others / alone" % sizes[-1]
	compare(label, with_kills[1], with_kills[0], 1.5)
	compare("the same with none freed", without[1], without[0], 1.5)


func _reset() -> void:
	await finish(WSRF.reset_region("Enemies"))

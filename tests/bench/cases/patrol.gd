extends "../case.gd"
## The usual game: every enemy patrols, is animated and awaits, so a reset re-creates them all.

const COUNT := 200


func run() -> void:
	var groups := {Enemies = ["guard", COUNT]}
	await start(Levels.make(groups, false))
	var reloading := await measure(_patrol, reload)
	var alone := await _reset_time(groups)
	compare("reset of %d patrols, re-created / reloading" % COUNT, alone, reloading, 1.0)
	# Each shrub is ten nodes, one of them with a script.
	groups.Scenery = ["shrub", sizes[-1] / 10]
	var label := "reset of %d patrols among %d other nodes / alone" % [COUNT, sizes[-1]]
	compare(label, await _reset_time(groups), alone, 1.5)


func _reset_time(groups: Dictionary) -> float:
	await start(Levels.make(groups, true))
	return await measure(_patrol, _reset)


func _patrol() -> void:
	await frames(20)
	await fight()


func _reset() -> void:
	var result := await finish(WSRF.reset_region("Enemies"))
	require(result.reset_report.recreated == COUNT, "every patrol is re-created")

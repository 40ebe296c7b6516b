extends "../case.gd"
## The usual game: every enemy patrols, is animated and awaits, so a reset re-creates them all.

const COUNT := 200


func run() -> void:
	var groups := {Enemies = ["guard", COUNT]}
	var alone := await _against_reloading(groups, "alone")
	# Each shrub is ten nodes, one of them with a script.
	groups.Scenery = ["shrub", sizes[-1] / 10]
	var among := await _against_reloading(groups, "among %d other nodes" % sizes[-1])
	compare("reset of %d patrols, among the others / alone" % COUNT, among, alone, 1.5)


func _against_reloading(groups: Dictionary, where: String) -> float:
	await start(Levels.make(groups, false))
	var reloading := await measure(_patrol, reload)
	await start(Levels.make(groups, true))
	var resetting := await measure(_patrol, _reset)
	compare("reset of %d patrols %s / reloading" % [COUNT, where], resetting, reloading, 1.0)
	return resetting


func _patrol() -> void:
	await frames(20)
	await fight()


func _reset() -> void:
	var result := await finish(WSRF.reset_region("Enemies"))
	require(result.reset_report.recreated == COUNT, "every patrol is re-created")

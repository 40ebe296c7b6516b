extends "../case.gd"
## The usual game: every enemy patrols, is animated and awaits, so a reset re-creates them all.

const COUNT := 200


func run() -> void:
	var alone := {Enemies = ["guard", COUNT]}
	# Each shrub is ten nodes, one of them with a script.
	var among := alone.merged({Scenery = ["shrub", sizes[-1] / 10]})
	var entries := {
		bare_alone = [start_fighting.bind(Levels.make(alone, false)), reload],
		alone = [start_fighting_again.bind(Levels.make(alone, true)), _recreate],
		bare_among = [start_fighting.bind(Levels.make(among, false)), reload],
		among = [start_fighting_again.bind(Levels.make(among, true)), _recreate],
	}
	var times := await race(entries)
	var label := "reset of %d patrols" % COUNT
	compare("%s alone / reloading" % label, times.alone, times.bare_alone, 1.5)
	label += " among %d other nodes" % sizes[-1]
	compare("%s / reloading" % label, times.among, times.bare_among, 1.0)
	compare("%s / alone" % label, times.among, times.alone, 1.5)


func fight(is_deadly := true) -> void:
	await frames(20)
	await super(is_deadly)


func _recreate() -> void:
	require((await reset()).reset_report.recreated == COUNT, "every patrol is re-created")

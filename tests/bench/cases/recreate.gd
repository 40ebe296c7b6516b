extends "../case.gd"
## Every enemy is in the middle of an `await`, so a reset re-creates them all.


func run() -> void:
	var entries := {}
	for size: int in sizes:
		var groups := {Enemies = ["guard", size]}
		var ours := Levels.make(groups, true)
		entries[["reloading", size]] = [start_fighting.bind(Levels.make(groups, false)), reload]
		entries[["re-creation", size]] = [start_fighting.bind(ours), _recreate.bind(size)]
	var times := await race(entries)
	for size: int in sizes:
		var label := "reset that re-creates all %d / reloading" % size
		compare(label, times[["re-creation", size]], times[["reloading", size]], 1.5)
	compare_growth("re-creation", times)


func _recreate(count: int) -> void:
	require((await reset()).reset_report.recreated == count, "every guard is re-created")

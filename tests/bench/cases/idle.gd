extends "../case.gd"

## Two nanoseconds for each of 10,000 actors: less than it takes to visit them.
const LIMIT_MICROSECONDS := 20.0


func run() -> void:
	for size: int in sizes:
		var groups := {
			Enemies = ["enemy", size], Sites = ["site", size / 10], Players = ["player", 1]
		}
		var bare := await _frame_time(Levels.make(groups, false))
		var extra := await _frame_time(Levels.make(groups, true)) - bare
		var label := "idle frame, %d actors and %d sites, over the bare level" % [size, size / 10]
		bound(label, extra, LIMIT_MICROSECONDS, "µs")


func _frame_time(level: PackedScene) -> float:
	await start(level)
	PhysicsServer3D.set_active(false)
	var times := []
	for _round in rounds:
		var since := Clock.ticks()
		await frames(200)
		times.append((Clock.ticks() - since) / 200.0)
	PhysicsServer3D.set_active(true)
	return median(times)

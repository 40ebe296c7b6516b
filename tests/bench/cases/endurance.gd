extends "../case.gd"
## Memory stays flat over a long game.

var _sites := []


func run() -> void:
	if not OS.has_feature("linux"):
		return
	var groups := {Enemies = ["enemy", 100], Sites = ["site", 1], Players = ["player", 1]}
	for _world in 2:
		await change_to(Levels.make(groups, true))
		await frames(2)
		var site := get_tree().current_scene.get_node("Sites/Site0/RestSite")
		_sites.append(site.get_site_id())
		await finish(site.activate())
	await _repeat(_rest, sizes[-1] / 10, "rests")
	await _repeat(_travel, sizes[-1] / 50, "travels")


func _repeat(action: Callable, count: int, what: String) -> void:
	for _warm_up in 40:
		await action.call()
	await frames(5)
	var memory := resident_kibibytes()
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	for _turn in count:
		await action.call()
	await frames(5)
	objects = Performance.get_monitor(Performance.OBJECT_COUNT) - objects
	bound("memory gained over %d %s" % [count, what], resident_kibibytes() - memory, 1024, "KiB")
	bound("objects gained over %d %s" % [count, what], objects, 0, "")


func _rest() -> void:
	await fight()
	await finish(WSRF.rest(_sites[-1]))


func _travel() -> void:
	await _rest()
	_sites.reverse()
	await finish(WSRF.fast_travel(_sites[-1]))

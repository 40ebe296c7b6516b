extends "../case.gd"
## Ten times the worlds, and ten times the sites.


func run() -> void:
	var few: int = sizes[-1] / 500
	await _compare_tenfold("worlds", few, _with_worlds)
	await _compare_tenfold("sites", few * 5, _with_sites)


func _compare_tenfold(what: String, count: int, measure_all: Callable) -> void:
	var small: Dictionary = await measure_all.call(count)
	var large: Dictionary = await measure_all.call(count * 10)
	for label: String in small:
		compare("%s, %d / %d %s" % [label, count * 10, count, what], large[label], small[label], 12)


func _with_worlds(count: int) -> Dictionary:
	await visit(range(count).map(func(_index): return Levels.of_enemies(20, true)))
	return {
		"save": await measure(frames.bind(1), save),
		"quick load": await measure(frames.bind(1), func(): await finish(WSRF.quick_load())),
		"reset": await measure(fight, func(): await finish(WSRF.reset_region("*"))),
	}


func _with_sites(count: int) -> Dictionary:
	var level := Levels.make({Sites = ["site", count], Players = ["player", 1]}, true)
	var loading := await measure(clear, change_to.bind(level))
	var sites := get_tree().current_scene.get_node("Sites").get_children()
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_DISABLED)
	for site in sites:
		await finish(WSRF.activate_site(site))
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_QUICK)
	return {
		"level load": loading,
		"rest": await measure(frames.bind(1), func(): await finish(WSRF.rest(sites[0]))),
		"menu model": await measure(frames.bind(1), func(): WSRF.get_menu_model(sites[0])),
	}

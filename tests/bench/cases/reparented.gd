extends "../case.gd"
## The game has put every actor under another parent.


func run() -> void:
	var entries := {}
	for count in [300, 3000]:
		var level := Levels.of_enemies(count, true)
		entries[["reset", count]] = [_reparent_all.bind(level), _reset_all.bind(count)]
		entries[["load", count]] = [_save_reparented.bind(level), _load]
	var times := await race(entries)
	for what in ["reset", "load"]:
		var label := "%s, 3000 / 300 reparented actors" % what
		compare(label, times[[what, 3000]], times[[what, 300]], 12)


func _reparent_all(level: PackedScene) -> void:
	await start(level)
	var cart := Node3D.new()
	get_tree().current_scene.add_child(cart)
	for enemy in enemies():
		enemy.reparent(cart)


func _save_reparented(level: PackedScene) -> void:
	await _reparent_all(level)
	await save()


func _reset_all(count: int) -> void:
	await reset()
	var all := enemies()
	var is_in_place := func(index): return all[index].name == "Enemy%d" % index
	require(all.size() == count and range(count).all(is_in_place), "every enemy is in its place")


func _load() -> void:
	await finish(WSRF.quick_load())
	require(enemies().is_empty(), "every enemy is where it was saved")

extends "../case.gd"


func run() -> void:
	if not OS.has_feature("linux"):
		return
	await start(EMPTY)
	await _growth(Levels.of_enemies(1, false), 1)
	var once := await _growth(Levels.of_enemies(1, true), 1)
	bound("memory for the first actor, with what its classes cost", once, INF, "KiB")
	for size: int in sizes:
		var bare := Levels.of_enemies(size, false)
		var ours := Levels.of_enemies(size, true)
		# Nothing is freed, and the first copy soaks up what the allocator has to spare.
		await _growth(bare, size)
		var extra := -await _growth(bare, size)
		extra += await _growth(ours, size)
		bound(
			"memory for each of %d actors, its component included" % size, extra / size, 2.5, "KiB"
		)


func _growth(level: PackedScene, size: int) -> float:
	var before := resident_kibibytes()
	var copy: Node3D = level.instantiate()
	copy.name = "Copy%d" % get_tree().current_scene.get_child_count()
	copy.position.y = get_tree().current_scene.get_child_count() * 100
	get_tree().current_scene.add_child(copy)
	await frames(5)
	require(copy.get_node("Enemies").get_child_count() == size, "the level is whole")
	return resident_kibibytes() - before

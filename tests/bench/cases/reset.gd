extends "../case.gd"

const ENEMY := preload("../actors/enemy.tscn")

## What the hand-written reset keeps, to bring back freed enemies: [node, name, place].
var _spawns := []


func run() -> void:
	var entries := {}
	for size: int in sizes:
		var bare := Levels.of_enemies(size, false)
		var ours := Levels.of_enemies(size, true)
		entries[["reloading", size]] = [start_fighting.bind(bare), reload]
		entries[["by hand", size]] = [_note_spawns.bind(bare), _reset_by_hand]
		entries[["first", size]] = [start_fighting.bind(ours), reset]
		entries[["reset", size]] = [start_fighting_again.bind(ours), reset]
	var times := await race(entries)
	require_fresh(sizes[-1])
	for size: int in sizes:
		var ours: float = times[["reset", size]]
		compare("reset of %d / reloading the scene" % size, ours, times[["reloading", size]], 0.33)
		compare("reset of %d / a hand-written reset()" % size, ours, times[["by hand", size]])
		compare("the level's first reset / a later one", times[["first", size]], ours)
	compare_growth("reset", times)
	compare_growth("reloading", times, false)


func _note_spawns(level: PackedScene) -> void:
	await start(level)
	_spawns = enemies().map(func(enemy): return [enemy, enemy.name, enemy.position])
	await fight()


func _reset_by_hand() -> void:
	var parent := get_tree().current_scene.get_node("Enemies")
	for spawn: Array in _spawns:
		if is_instance_valid(spawn[0]):
			spawn[0].reset()
		else:
			spawn[0] = ENEMY.instantiate()
			spawn[0].name = spawn[1]
			spawn[0].position = spawn[2]
			parent.add_child(spawn[0])

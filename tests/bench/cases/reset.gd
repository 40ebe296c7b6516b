extends "../case.gd"

const ENEMY := preload("../actors/enemy.tscn")

## What the hand-written reset keeps, to bring back freed enemies: [node, name, place].
var _spawns := []


func run() -> void:
	var times := []
	for size: int in sizes:
		await start(Levels.of_enemies(size, false))
		var reloading := await measure(fight, reload)
		_spawns = enemies().map(func(enemy): return [enemy, enemy.name, enemy.position])
		var by_hand := await measure(fight, _reset_by_hand)
		require_fresh(size)

		await start(Levels.of_enemies(size, true))
		times.append(await measure(fight, func(): await finish(WSRF.reset_region("Enemies"))))
		require_fresh(size)
		compare("reset of %d / reloading the scene" % size, times[-1], reloading, 0.2)
		compare("reset of %d / a hand-written reset()" % size, times[-1], by_hand)
	compare_growth("reset", times)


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

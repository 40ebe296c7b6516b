extends "../case.gd"
## A small region is reset beside much that is no part of it. Any of that might point at an actor
## which is re-created.

const HOLDER := preload("../actors/holder.gd")

var _autoload := HOLDER.new()


func run() -> void:
	_autoload.name = "Table"
	ProjectSettings.set_setting("autoload/Table", "*" + _autoload.get_script().resource_path)
	get_tree().root.add_child(_autoload)
	var others: int = sizes[-1]
	var rows := others * 10
	var alone := Levels.of_enemies(100, true)
	var beside := Levels.make({Enemies = ["enemy", 100], Others = ["enemy", others]}, true)
	var entries := {
		alone = [_start.bind(alone, 0), reset],
		alone_alive = [fight.bind(false), reset],
		alone_load = [frames.bind(1), change_to.bind(alone)],
		others = [_start.bind(beside, 0), reset],
		others_alive = [fight.bind(false), reset],
		rows = [_start.bind(alone, rows), reset],
		rows_alive = [fight.bind(false), reset],
		rows_load = [frames.bind(1), change_to.bind(alone)],
	}
	var times := await race(entries)
	require_fresh(100)
	compare("reset of 100 beside %d others / alone" % others, times.others, times.alone, 1.5)
	compare("the same with none freed", times.others_alive, times.alone_alive, 1.5)
	compare("reset of 100 beside %d rows of data / alone" % rows, times.rows, times.alone, 1.5)
	compare("the same with none freed", times.rows_alive, times.alone_alive, 1.5)
	compare("change of level beside those rows / alone", times.rows_load, times.alone_load)


func _start(level: PackedScene, rows: int) -> void:
	_autoload.data = range(rows).map(func(id): return {id = id, price = 3, tags = ["a", "b"]})
	await start_fighting_again(level)

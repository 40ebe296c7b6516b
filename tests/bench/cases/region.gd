extends "../case.gd"
## A reset that re-creates anything reads every script's object variables once, in any region.


func run() -> void:
	var entries := {}
	for others: int in [0, sizes[-1]]:
		var level := Levels.make({Enemies = ["enemy", 100], Others = ["enemy", others]}, true)
		for is_deadly: bool in [true, false]:
			entries[[others, is_deadly]] = [start_fighting_again.bind(level, is_deadly), reset]
	var times := await race(entries)
	require_fresh(100)
	var label := "reset of 100 beside %d others / alone" % sizes[-1]
	compare(label, times[[sizes[-1], true]], times[[0, true]], 1.5)
	compare("the same with none freed", times[[sizes[-1], false]], times[[0, false]], 1.5)

extends "base.gd"
## The survey reads any file without running it, and its work grows no faster than the game.
# needs: editor-code


func test_no_code_of_the_game_runs():
	var runs = 'Engine.set_meta("ran", true)'
	var more = "static func _static_init():\n\t\t%s\n\tfunc _init():\n\t\t%s" % [runs, runs]
	thing("ada", "\t@tool" + WALKER + more)
	assert_roles({ada = "player"})
	assert_false(Engine.has_meta("ran"))


func test_what_cant_be_read_is_listed():
	thing("cog", TAKEN)
	file("empty.tscn", "")
	file("merged.tscn", '[gd_scene format=3]\n<<<<<<< ours\n[node name="A" type="Node"]')
	file("packed.scn", "RSRC")
	scene("loop", ["Loop Node2D", "Again loop.tscn"])
	scene("lacks", ["Lacks Node2D", "Gone gone.tscn"])
	file("Enemy.cs", "public partial class Enemy : CharacterBody2D {}")
	scene("enemy", ["Enemy CharacterBody2D Enemy.cs", "Look Sprite2D"])
	level("level", ["cog"], ["Packed packed.scn"])
	assert_roles({cog = "unique_pickup", enemy = "enemy?", level = "level"})
	var unread = survey.unread.keys().map(func(path): return path.get_file())
	unread.sort()
	assert_eq(
		unread, ["Enemy.cs", "empty.tscn", "lacks.tscn", "loop.tscn", "merged.tscn", "packed.scn"]
	)


func test_a_script_that_does_not_compile_is_still_read():
	var faults = "var hp := 3\n\tvar hp\n\tvar\n\tfunc ("
	faults += "\n\tenum E { A, A }\n\tsignal s(a, a)\n\tvar if"
	thing("ada", WALKER + faults)
	file("round.gd", 'extends "round.gd"')
	assert_eq(Array(proposals().ada.values.refilled_properties), ["hp"])


func test_text_that_looks_like_code_is_none():
	var label = 'Sign Label text="\n[node]\n[gd_scene]\n"'
	thing("elm", "extends Area2D\n# func _on_body_entered(body): body.add_coins(1); queue_free()")
	var path = thing("cog", TAKEN, [label])
	write_file(path, "\ufeff" + FileAccess.get_file_as_string(path).replace("\n", "\r\n"))
	assert_roles({cog = "unique_pickup"})


func test_scenes_that_multiply_are_read_once():
	thing("cog", TAKEN)
	scene("n0", ["N Node2D", "Cog cog.tscn"])
	for depth in 40:
		scene("n%d" % (depth + 1), ["N Node2D", "A n%d.tscn" % depth, "B n%d.tscn" % depth])
	level("level", ["n40"])
	assert_roles({cog = "unique_pickup", level = "level"})


func test_500_scenes_go_step_by_step():
	thing("ada", WALKER)
	for index in 450:
		thing("foe_%d" % index, HUNTER)
	for index in 49:
		level(
			"level_%d" % index, ["ada"] + range(9).map(func(at): return "foe_%d" % (index * 9 + at))
		)
	survey = Survey.new()
	var steps = []
	while survey.step():
		steps.append(survey.progress())
	assert_true(steps.size() >= 500 and steps[0] < 0.01 and survey.progress() == 1.0)
	assert_eq(survey.proposals.filter(func(it): return it.role != "setting").size(), 500)

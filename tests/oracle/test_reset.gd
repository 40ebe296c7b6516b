extends "oracle.gd"
## After a reset, an actor can't be told from the same actor in a freshly loaded level.
# needs: both-physics, other-extension-if-built

const FRAMES := 20

## What is knowingly not restored. docs/what-is-restored.md gives the reasons.
const NOT_RESTORED := [
	"*<AnimationPlayer>.assigned_animation",
	"*<AnimationTree>.parameters/*current_length",
	"*<AnimationTree>.parameters/*current_position",
	"*<AnimationTree>.parameters/*current_delta",
	"*<AnimationTree>.parameters/*prev_xfading",
]
## A new bone reaches its place in the first physics step. One that was reset is there at once.
const FIRST_STEP := ["*<PhysicalBone3D>.in_physics"]

var reports := []


func before_each():
	super()
	WSRF.reset_completed.connect(_on_reset_completed)


func test_two_fresh_levels_are_alike():
	var fresh = await fresh_portraits()
	await start_over()
	assert_true(Mischief.actors_of(level).size() >= 30)
	assert_alike(fresh[0], [], "at first")
	await frames(FRAMES)
	assert_alike(fresh[1], [], "later")


func test_the_comparer_sees_each_kind_of_change():
	var changes := {
		"Crate<RigidBody2D>.mass": func(): level.get_node("Flat/Crate").mass = 2,
		"Merchant<Node>.anything": func(): level.get_node("Merchant").anything = 1.0,
		"stock[potion][tags][1]": func(): level.get_node("Merchant").shelf.append("x"),
		"next.visits": func(): level.get_node("Merchant").mood.next.visits.append(1),
		"shader_parameter/flash": func(): level.get_node("Flat/Slime").hit(),
		"Pot<Node2D>.groups": func(): level.get_node("Flat/Pot").add_to_group("x"),
		"metadata/x": func(): level.get_node("Flat/Pot").set_meta("x", 1),
		"Guard<Node2D>.connections": func(): level.get_node("Flat/Guard").alert(),
		"Door<Node3D>.children": func(): level.get_node("Deep/Door").add_child(Node.new()),
		"Scan<Timer>.time_left": func(): level.get_node("Flat/Turret").power_down(),
	}
	await start_over()
	for key in changes:
		var before := Portrait.new(level)
		changes[key].call()
		assert_has("\n".join(Portrait.new(level).differences(before)), key)


func test_a_value_that_is_not_restored_fails_the_oracle():
	var ignore := func(actor):
		if actor.name == "Turret":
			actor.get_node("StateComponent").ignored_properties = PackedStringArray(["ammo"])
	await start_over(ignore)
	var fresh := Portrait.new(level)
	level.get_node("Flat/Turret").shoot()
	await reset()
	var lines := Portrait.new(level).differences(fresh, NOT_RESTORED + Portrait.TREE_PROGRESS)
	assert_eq(lines, PackedStringArray(["Flat/Turret<Node2D>.ammo is 4, not 5"]))


func test_an_agent_that_was_sent_to_the_origin_stands_still_again():
	await start_over()
	var start: Vector3 = level.get_node("Deep/Hunter").position
	level.get_node("Deep/Hunter/Agent").target_position = Vector3.ZERO
	await frames(FRAMES)
	assert_ne(level.get_node("Deep/Hunter").position, start)
	await reset()
	await frames(FRAMES)
	assert_eq(level.get_node("Deep/Hunter").position, start)


func test_when_needed():
	await play_and_reset(func(_actor): pass)
	for report in reports:
		assert_true(report.restored >= 10 and report.recreated >= 2, "both routes")


func test_always_recreated():
	await play_and_reset(set_mode.bind(StateComponent.RECREATE_ALWAYS))
	for report in reports:
		assert_true(report.restored == 0 and report.recreated >= 30, "all are made anew")


func test_only_if_freed():
	var prepare := func(actor):
		if actor.is_in_group("needs_recreating"):
			actor.free()
		else:
			set_mode(actor, StateComponent.RECREATE_ONLY_IF_FREED)
	await play_and_reset(prepare)
	for report in reports:
		assert_eq(report.recreated, report.dead, "only the dead: " + report.story)
	assert_true(reports.any(func(report): return report.recreated > 0))


func set_mode(actor: Node, mode: int) -> void:
	actor.get_node("StateComponent").recreate = mode


func fresh_portraits(prepare := func(_actor): pass) -> Array:
	await start_over(prepare)
	var first := Portrait.new(level)
	await frames(FRAMES)
	return [first, Portrait.new(level)]


## Each seed plays two rounds, since a re-created actor must reset as well as the original.
func play_and_reset(prepare: Callable) -> void:
	var fresh = await fresh_portraits(prepare)
	var count := Mischief.actors_of(level).size()
	for number in seeds():
		await start_over(prepare)
		var mischief := Mischief.new(level, number)
		for _round in 2:
			await mischief.play(25)
			await settled()
			mischief.maim()
			var living := Mischief.actors_of(level).filter(is_staying).size()
			var report = await reset()
			report.dead = count - living
			report.story = ", ".join(mischief.story)
			assert_eq(report.restored + report.recreated, count)
			var note := "seed %d: %s" % [number, ", ".join(mischief.story)]
			assert_alike(fresh[0], NOT_RESTORED + Portrait.TREE_PROGRESS + FIRST_STEP, note)
			await frames(FRAMES)
			if not assert_alike(fresh[1], NOT_RESTORED, "%d frames after %s" % [FRAMES, note]):
				break


func is_staying(node: Node) -> bool:
	return node == level or (not node.is_queued_for_deletion() and is_staying(node.get_parent()))


func reset() -> Dictionary:
	var before := reports.size()
	WSRF.reset_region("*")
	await settled()
	assert_eq(reports.size(), before + 1, "the reset ends within the frame")
	return reports.back()


func _on_reset_completed(report) -> void:
	if report.request.reason:
		assert_eq(report.failures.size(), 0)
		reports.append({restored = report.restored, recreated = report.recreated})

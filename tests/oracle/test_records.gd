extends "oracle.gd"
## An actor that remembers everything returns as it was left.
# needs: both-physics, other-extension-if-built

## What a record knowingly leaves out. docs/what-is-restored.md gives the reasons.
const NOT_RECORDED := [
	# How far a loop has got, and what it drives.
	"*/Looped*.*position",
	"*/Looped*.frame*",
	"*/Looped*3D>.transform",
	"*/Looped*3D>.rotation",
	"*/Looped*3D>.scale",
	"*/LoopedRig*.bones/*/rotation",
	"*/LoopedRig*.bones/*/scale",
	"*/Platform/Player*.position",
	"*/Platform/Player*.get_playing_speed",
	"*/Coin/Player*.position",
	"*/Prize/Player*.position",
	"*/Scan<Timer>.time_left",
	"*Particles*>.seed",
	# What foreign code keeps to itself.
	"*/Mimic/*anger",
	# Tweens.
	"*/Gem<Node2D>.bob.*",
	"*/Lift<AnimatableBody3D>.ride*",
	# What the next physics step works out.
	"*.is_on_*",
	"*.get_real_velocity",
	"*.is_colliding",
	"*.in_physics",
	# The order of actors under a parent that is not their own.
	"*/Hands<*.children",
]

## When the pause around a load ends, the engine resumes every sound.
const RESUMED := ["*<AudioStreamPlayer*>.stream_paused", "*/Crackle<*.playing"]
## A load is written over a player that has played, which can't forget its animation.
const PLAYED := ["*/Door/Player<AnimationPlayer>.assigned_animation"]


func test_leaving_and_returning():
	for number in seeds():
		var left = await play(number)
		await leave()
		await enter()
		assert_alike(left.portrait, left.excused, left.note)


func test_saving_and_loading_before_the_level():
	for number in seeds():
		var left = await play(number)
		var text := JSON.stringify(WSRF.build_save_data())
		await leave()
		await WSRF.new_game().wait()
		get_tree().change_scene_to_file("res://runner/empty.tscn")
		await get_tree().scene_changed
		await load_save(text)
		get_tree().current_scene.free()
		await enter()
		assert_alike(left.portrait, left.excused, left.note)


func test_loading_over_a_level_that_was_played_otherwise():
	for number in seeds():
		var left = await play(number)
		var text := JSON.stringify(WSRF.build_save_data())
		await play(-number)
		await load_save(text)
		await settled()
		var excused: Array = left.excused + RESUMED + PLAYED
		assert_alike(left.portrait, excused, left.note)


func test_loops_cost_no_record():
	var prepare := func(actor):
		if actor.is_in_group("restless"):
			actor.get_node("StateComponent").free()
	await start_over(prepare)
	assert_true(Mischief.actors_of(level).size() >= 20)
	for _look in 4:
		await frames(37)
		assert_eq(records(), {})
	level.get_node("Flat/Turret").shoot()
	assert_eq(records().size(), 1)


func play(number: int) -> Dictionary:
	await start_over()
	var mischief := Mischief.new(level, number)
	mischief.adds_things = false
	await mischief.play(25)
	mischief.maim()
	for actor in Mischief.actors_of(level):
		if is_instance_valid(actor) and actor.is_queued_for_deletion():
			actor.free()
	await settled()
	var note := "seed %d: %s" % [number, ", ".join(mischief.story)]
	var excused := NOT_RECORDED + Portrait.TREE_PROGRESS
	excused += following_bones() + paused_sounds() + hidden_layout()
	return {portrait = Portrait.new(level), note = note, excused = excused}


## A container lays a hidden control out only once it is shown.
func hidden_layout() -> Array:
	var keys := []
	for control in level.find_children("*", "Control", true, false):
		if control.get_parent() is Container and not control.is_visible_in_tree():
			var key := "%s<*" % level.get_path_to(control)
			keys += [key + "position", key + ".size"]
	return keys


## A 2D or 3D sound can be paused again only in the next physics step.
func paused_sounds() -> Array:
	var players := level.find_children("*", "AudioStreamPlayer2D", true, false)
	players += level.find_children("*", "AudioStreamPlayer3D", true, false)
	var keys := []
	for player in players.filter(func(each): return each.stream_paused):
		keys += ["*/%s<*.stream_paused" % player.name, "*/%s<*.playing" % player.name]
	return keys


## A bone that physics doesn't move is put in its place by the skeleton's next frame.
func following_bones() -> Array:
	var keys := []
	for bone in level.find_children("*", "PhysicalBone3D", true, false):
		if not bone.is_simulating_physics():
			var labels := ["transform", "rotation", "global_position"]
			keys += labels.map(func(label): return "*/Doll*/%s*.%s" % [bone.name, label])
	return keys


func load_save(text: String) -> void:
	# A load takes some frames, in which the level must not move on.
	get_tree().paused = true
	var result = await WSRF.apply_save_data(JSON.parse_string(text)).wait()
	get_tree().paused = false
	assert_eq(result.status, WSRFResult.STATUS_SUCCEEDED, result.message)


func records() -> Dictionary:
	var found := {}
	for world in WSRF.build_save_data().worlds:
		found.merge(world.get("records", {}))
	return found

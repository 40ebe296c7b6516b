extends "oracle.gd"
## After a respawn or a load, a player can't be told from the same player in a fresh level.
# needs: both-physics

const PLAYERS := preload("zoo/players.tscn")
const FRAMES := 20


## It leaves one player alive, and the roots' own transforms to the placement.
class PlayerMischief:
	extends Mischief

	func _kill(actor: Node) -> void:
		var others := actors_of(_level).filter(func(other): return other != actor)
		if others.any(func(other): return not other.is_queued_for_deletion()):
			super(actor)

	func _other(object: Object, property: Dictionary):
		var is_root: bool = object is PhysicsBody2D or object is PhysicsBody3D
		var is_pose: bool = property.name in ["transform", "scale", "rotation", "skew", "top_level"]
		return null if is_root and is_pose else super(object, property)


func open() -> Portrait:
	ProjectSettings.set_setting("wsrf/respawn/start_is_checkpoint", true)
	await leave()
	await WSRF.new_game().wait()
	level = PLAYERS.instantiate()
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	await frames(FRAMES)
	return Portrait.new(level)


func play_and(recover: Callable) -> void:
	for number in seeds():
		var fresh := await open()
		await WSRF.quick_save().wait()
		var mischief := PlayerMischief.new(level, number)
		mischief.adds_things = false
		for _round in 3:
			await mischief.play(8)
			await recover.call()
			await frames(FRAMES)
			if not assert_alike(fresh, [], "seed %d: %s" % [number, ", ".join(mischief.story)]):
				break


func respawn_all() -> void:
	for index in 4:
		assert_eq((await WSRF.respawn(index).wait()).code, "ok")


func test_after_a_respawn():
	await play_and(respawn_all)


func test_after_a_load():
	await play_and(func(): assert_eq((await WSRF.quick_load().wait()).code, "ok"))

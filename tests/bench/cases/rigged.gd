extends "../case.gd"
## A level whose enemies have a skeleton, an `AnimationTree` and a navigation agent.

const COUNT := 200
const BONES := 40


func run() -> void:
	_write_knight()
	var groups := {Enemies = ["knight", COUNT], Ground = ["ground", 1]}
	var bare := Levels.make(groups, false)
	await compare_level("%d rigged enemies" % COUNT, bare, Levels.make(groups, true), _play, _check)
	require(enemies().size() == COUNT, "every knight is back")


## All are animated, and those that are hurt give chase.
func _play() -> void:
	await frames(2)
	await fight()
	for knight in enemies():
		if knight.get_node("Health").current < 100:
			knight.chase(knight.position + Vector3(20, 0, 20))
	await frames(5)


func _check(report: WSRFResetReport) -> void:
	require(report.recreated >= COUNT / 20, "the dead return")


## Gives the unrigged knight its bones, and each of its animations a track for each bone.
func _write_knight() -> void:
	var knight: Node = load("res://bench/actors/unrigged_knight.tscn").instantiate()
	var skeleton: Skeleton3D = knight.get_node("Skeleton")
	var player: AnimationPlayer = knight.get_node("Animation")
	for bone in BONES:
		skeleton.add_bone("Bone%d" % bone)
		skeleton.set_bone_parent(bone, (bone + 1) / 2 - 1)
		skeleton.set_bone_rest(bone, Transform3D(Basis(), Vector3.UP * 0.2))
		for title in player.get_animation_list():
			var animation := player.get_animation(title)
			var track := animation.add_track(Animation.TYPE_ROTATION_3D)
			animation.track_set_path(track, "Skeleton:Bone%d" % bone)
			for key in 4:
				animation.rotation_track_insert_key(track, key / 4.0, Quaternion(Vector3.UP, key))
	skeleton.reset_bone_poses()
	var scene := PackedScene.new()
	scene.pack(knight)
	ResourceSaver.save(scene, "res://bench/actors/knight.tscn")
	knight.free()

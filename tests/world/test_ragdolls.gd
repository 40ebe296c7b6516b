extends "base.gd"
# needs: both-physics

const BONES := ["Hip", "Head"]


## The bones lie under a simulator or, as before Godot 4.3, directly under the skeleton.
func doll(title: String, preset: int, has_simulator := true, setup := {}) -> Node:
	var skeleton := make("Skeleton3D", "Rig")
	var holder := make("PhysicalBoneSimulator3D", "Sim") if has_simulator else skeleton
	if has_simulator:
		skeleton.add_child(holder)
	for bone in BONES:
		var at: int = skeleton.add_bone(bone)
		skeleton.set_bone_parent(at, at - 1)
		skeleton.set_bone_rest(at, Transform3D(Basis(), Vector3.UP))
		skeleton.reset_bone_pose(at)
		var shape := make("CollisionShape3D", "Shape", {shape = SphereShape3D.new()})
		shape.shape.radius = 0.2
		holder.add_child(make("PhysicalBone3D", bone, {bone_name = bone}, [shape]))
	return make("CharacterBody3D", title, {}, [skeleton, state(preset, setup)])


func play_as(player: Node) -> void:
	var parts := [state(SHORTCUT), make("RestSite", "Site")]
	await play([player, make("Node3D", "Shrine", {position = Vector3(0, 0, 9)}, parts)])
	var result = await WSRF.rest(here("Shrine/Site")).wait()
	assert_true(result.ok, result.message)


func simulator(title: String) -> Node:
	return here(title + "/Rig/Sim") if here(title + "/Rig/Sim") else here(title + "/Rig")


func bones(title: String) -> Array:
	return BONES.map(simulator(title).get_node)


func limp(title: String) -> Array:
	return bones(title).map(func(bone): return bone.is_simulating_physics())


func fall(title: String, which: Array[StringName] = []) -> void:
	simulator(title).physical_bones_start_simulation(which)
	await physics_frames(30)
	assert_true(bones(title)[1].global_position.y < here(title).global_position.y + 1.5)


func assert_stands(title: String) -> void:
	await physics_frames(20)
	assert_eq(limp(title), [false, false])
	for at in 2:
		var place: Vector3 = here(title).global_position + Vector3.UP * (at + 1)
		var body: RID = bones(title)[at].get_rid()
		assert_near(bones(title)[at].global_position, place)
		assert_near(PhysicsServer3D.body_get_direct_state(body).transform.origin, place)


func test_an_enemy_stands_up_again():
	for has_simulator in [true, false]:
		await play([doll("Doll", ENEMY, has_simulator)])
		for _death in 2:
			await fall("Doll")
			assert_eq(counts(await rest()), [1, 0, 0, 0])
			await assert_stands("Doll")


func test_the_player_stands_up_at_its_checkpoint():
	await play_as(doll("Player", StateComponent.PRESET_PLAYER))
	here("Player").position = Vector3(5, 0, 0)
	await fall("Player")
	assert_true((await WSRF.respawn().wait()).ok)
	assert_near(here("Player").position, Vector3(0, 0, 9))
	await assert_stands("Player")
	assert_false(simulator("Player").is_simulating_physics())


func test_bones_that_are_switched_off_collide_with_nothing_after_a_respawn():
	var player := doll("Player", StateComponent.PRESET_PLAYER)
	player.get_node("Rig/Sim").active = false
	await play_as(player)
	simulator("Player").active = true
	await fall("Player")
	assert_true((await WSRF.respawn().wait()).ok)
	await physics_frames(2)
	assert_eq(limp("Player"), [false, false])
	assert_eq(PhysicsServer3D.body_get_collision_layer(bones("Player")[0].get_rid()), 0)


func test_a_remembered_corpse_lies_where_it_fell():
	await play([doll("Doll", SHORTCUT)])
	assert_eq(WSRF.build_save_data().worlds.filter(func(world): return world.records), [])
	bones("Doll")[1].linear_damp = 0.5
	await fall("Doll", [&"Head"])
	var height: float = bones("Doll")[1].global_position.y
	await leave_and_return()
	assert_eq(limp("Doll"), [false, true])
	assert_true(bones("Doll")[1].global_position.y <= height)
	await rest("*", true)
	await assert_stands("Doll")


func test_a_2d_ragdoll_stands_up_again():
	for mode in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ONLY_IF_FREED]:
		var bone := make(
			"Bone2D", "Hip", {rest = Transform2D(), auto_calculate_length_and_angle = false}
		)
		var body := make("PhysicalBone2D", "Body", {bone2d_index = 0}, [box()])
		var rig := make("Skeleton2D", "Rig", {}, [bone, body])
		var source := """
			func _ready():
				var stack := SkeletonModificationStack2D.new()
				var bones := SkeletonModification2DPhysicalBones.new()
				stack.add_modification(bones)
				stack.enabled = true
				$Rig.set_modification_stack(stack)
				bones.fetch_physical_bones()
		"""
		await play([actor("Doll", ENEMY, {script = source}, [rig], {recreate = mode})])
		here("Doll/Rig/Body").simulate_physics = true
		# The engine lets go of the body only once it has been frozen.
		here("Doll/Rig/Body").freeze = true
		here("Doll/Rig/Body").freeze = false
		await physics_frames(30)
		assert_true(here("Doll/Rig/Hip").position.y > 20)
		await rest()
		await physics_frames(20)
		for path in ["Doll/Rig/Hip", "Doll/Rig/Body"]:
			assert_near(here(path).global_position, Vector2.ZERO, 0.01, "%s %d" % [path, mode])


func test_a_doll_that_lost_its_only_limp_bone_stays_upright():
	await play([doll("Doll", SHORTCUT)])
	simulator("Doll").physical_bones_start_simulation([&"Head"])
	simulator("Doll").get_node("Head").free()
	var saved := WSRF.build_save_data()
	await WSRF.new_game().wait()
	assert_true((await WSRF.apply_save_data(saved).wait()).ok)
	assert_false(simulator("Doll").get_node("Hip").is_simulating_physics())

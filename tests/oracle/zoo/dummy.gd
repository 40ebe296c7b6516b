extends Node3D

@onready var skeleton: Skeleton3D = $Skeleton


func nod():
	skeleton.set_bone_pose_rotation(1, Quaternion(Vector3.RIGHT, 0.4))


func behead():
	skeleton.set_bone_pose_scale(1, Vector3.ONE * 0.01)
	skeleton.set_bone_enabled(0, false)


func face_away():
	look_at(global_position + Vector3(1, 0, 1))
	scale *= 1.1


func fade():
	$Skeleton/Head/Hat.set_instance_shader_parameter("glow", 0.8)

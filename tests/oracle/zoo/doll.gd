extends Node3D


func collapse():
	$Rig/Limp.physical_bones_start_simulation()


func nod():
	$Rig/Limp.physical_bones_start_simulation([&"Head"])


func stiffen():
	$Rig/Limp/Head.joint_type = PhysicalBone3D.JOINT_TYPE_HINGE
	$Rig/Limp/Head.set("joint_constraints/angular_limit_upper", 10.0)

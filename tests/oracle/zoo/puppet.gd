extends Node3D


func let_go():
	$Rig/Reach.set_target_node(0, ^"")


func stiffen():
	$Rig/Sway.set_stiffness(0, 3.0)


func look():
	$Rig/Aim.setting_count += 1
	$Rig/Aim.set_amount($Rig/Aim.setting_count - 1, 0.5)

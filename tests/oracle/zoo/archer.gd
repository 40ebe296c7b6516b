extends Node3D


func shoot():
	$Tree["parameters/Shot/request"] = AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE


func crouch():
	$Tree["parameters/Stance/transition_request"] = "low"


func stroll():
	$Tree["parameters/Pace/blend_position"] = 0.7
	$Tree["parameters/Speed/scale"] = 1.5


func faint():
	$Tree.active = false

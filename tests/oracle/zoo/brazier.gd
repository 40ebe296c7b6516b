extends Node3D


func flare():
	$Light.light_energy *= 2
	$Sparks.restart()
	$Fire.amount_ratio = 0.5


func douse():
	$Fire.emitting = false
	$Light.hide()
	$LoopedFlame.stop()
	$Sign.text = "Cold"


func rewind():
	$LoopedFlame.play_backwards("die")

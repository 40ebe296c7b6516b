extends Node2D


func bite():
	$Jaw.exported += 1
	$Jaw.listed += 1
	$Jaw.provoke()


func sulk():
	$Mind.health -= 1
	$Mind.anger += 1

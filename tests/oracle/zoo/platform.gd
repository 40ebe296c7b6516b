extends Node2D


func halt():
	$Player.pause()


func hurry():
	$Player.speed_scale += 1.0


func resume():
	$Player.play("move")

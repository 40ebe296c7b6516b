extends Node3D

var is_open := false


func toggle():
	is_open = not is_open
	$Creak.play()
	if is_open:
		$Player.play("open")
	else:
		$Player.play_backwards("open")


func rattle():
	$Player.play("rattle")
	$Player.queue("open")


func stick():
	$Player.pause()

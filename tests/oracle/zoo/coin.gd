extends Area2D

var taken := false


func collect():
	taken = true
	set_deferred("monitoring", false)
	$Chime.play()
	$Player.play("pickup")

extends Area3D

var victims: Array[Node3D] = []


func _on_body_entered(body):
	victims.append(body)


func _on_body_exited(body):
	victims.erase(body)


func spring():
	$Shape.position.y += 3
	$Rearm.start()


func _on_rearm_timeout():
	$Shape.position.y = 0

extends Area2D

var weight := 0


func _ready():
	body_entered.connect(func(_body): weight += 1)
	body_exited.connect(func(_body): weight -= 1)


func shift():
	position.x += 30

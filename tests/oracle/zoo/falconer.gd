extends Node2D
## The level still knows its Glove as Arm, and has put an actor there.


func turn():
	rotation += 0.5

extends Node
## An area that is no actor, and counts itself in each player.


func _ready():
	connect("body_entered", _count.bind(1))
	connect("body_exited", _count.bind(-1))


func _count(body, step):
	if "pools" in body:
		body.pools += step

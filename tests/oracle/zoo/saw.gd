extends Path2D

var speed := 30.0


func _process(delta):
	$Follow.progress += speed * delta


func reverse():
	speed = -speed


func extend():
	curve.add_point(Vector2(curve.point_count * 40, 25))


func bend():
	curve.set_point_position(1, Vector2(35, -20))

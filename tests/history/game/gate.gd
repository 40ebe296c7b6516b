extends "piece.gd"

const HEIGHT := 6.0


func rise() -> void:
	create_tween().tween_property(self, "position:y", HEIGHT, 0.25)


func looks() -> String:
	if self.position.y == 0:
		return title
	return title + (":open" if is_equal_approx(self.position.y, HEIGHT) else ":half_open")

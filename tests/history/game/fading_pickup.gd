extends "piece.gd"

var taken := false
var opacity := 1.0


func take() -> void:
	taken = true
	Purse.add(self)
	var tween := create_tween()
	tween.tween_property(self, "opacity", 0.0, 0.25)
	tween.tween_callback(queue_free)


func looks() -> String:
	if not taken:
		return title
	return title + ":fading" if opacity > 0 else ""

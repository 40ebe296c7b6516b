extends "piece.gd"
## The lift at the end of the game. Only a ride to the very bottom leads to the title screen.


func ride() -> void:
	var tween := create_tween()
	tween.tween_property(self, "position:y", -50.0, 10.0)
	tween.tween_callback(Doors.show_title)

extends AnimatableBody3D

var level := 0
var ride: Tween


func ascend():
	level += 1
	if ride:
		ride.kill()
	ride = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	ride.tween_property(self, "position:y", level * 2.0, 0.5)

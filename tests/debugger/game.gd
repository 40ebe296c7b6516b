extends Node2D
## Plays a short story for the tab to show, then waits.


func _ready():
	WSRF.respawn()
	await WSRF.activate_site($Gatehouse).wait()
	await WSRF.activate_site($Well).wait()
	var arrow := Node2D.new()
	arrow.name = "Arrow"
	arrow.add_child(StateComponent.new())
	add_child(arrow)
	for actor in [$Skeleton, $Frog, $Warden]:
		actor.free()
	await WSRF.rest($Well).wait()
	$Skeleton.free()
	$Crate.position = Vector2(48, 0)
	$Crate.visible = false
	await WSRF.quick_save().wait()
	WSRF.travel_completed.connect(_quit_on_return)


func _quit_on_return(result):
	if result.site_id == $Well/RestSite.get_site_id():
		get_tree().quit()

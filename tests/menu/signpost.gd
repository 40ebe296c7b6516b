extends Node3D
## A presenter with no `Control`: its menu stands in the 3D world, and the digits pick from it.

var lines := Label3D.new()
var sign_text := Label3D.new()
var told := []
var fades := []

var _model: WSRFMenuModel
var _travels := false


func _init():
	add_child(lines)
	add_child(sign_text)


func _unhandled_key_input(event):
	var at: int = event.keycode - KEY_1
	if not _model or not event.pressed or at not in range(9):
		return
	if _travels:
		WSRF.fast_travel(_model.destinations[at].id, _model.player_index)
	else:
		WSRF.run_action(_model.site_id, _model.actions[at].id, _model.player_index)


func _show_menu(model):
	_update_menu(model)


func _update_menu(model):
	_model = model
	var texts := Array(model.actions).map(func(action): return action.label)
	_travels = _travels or model.wants_destination
	if _travels:
		texts = Array(model.destinations).map(func(place): return place.display_name)
	lines.text = ", ".join(texts)


func _hide_menu():
	_model = null
	_travels = false
	lines.text = ""


func _show_notification(text):
	told.append(text)


func _show_prompt(site):
	sign_text.text = site.get_title()


func _hide_prompt():
	sign_text.text = ""


func _fade_out():
	fades.append("darkening")
	await get_tree().process_frame
	await get_tree().process_frame
	fades.append("dark")


func _fade_in():
	fades.append("light")

extends RefCounted
## A presenter that shows nothing, and notes what it was asked.

var calls := []
var model: WSRFMenuModel
var prompt: RestSite
var notifications := []


func _show_menu(shown):
	calls.append("show")
	model = shown


func _update_menu(shown):
	calls.append("update")
	model = shown


func _hide_menu():
	calls.append("hide")
	model = null


func _show_notification(text):
	notifications.append(text)


func _show_prompt(site):
	prompt = site


func _hide_prompt():
	prompt = null

extends Node3D

@onready var continue_button: Button = %Continue
@onready var new_game_button: Button = %NewGame
@onready var message: Label = %Message


func _ready() -> void:
	continue_button.disabled = not WSRF.has_save()
	(new_game_button if continue_button.disabled else continue_button).grab_focus()


func _on_continue_pressed() -> void:
	WSRF.quick_load().completed.connect(_on_load_completed)


## After a load that worked, the title screen is gone and this is never called.
func _on_load_completed(result: WSRFResult) -> void:
	message.text = result.message


func _on_new_game_pressed() -> void:
	var result: WSRFResult = await WSRF.new_game().wait()
	if result.ok:
		get_tree().change_scene_to_file("res://worlds/courtyard.tscn")


func _on_quit_pressed() -> void:
	get_tree().quit()

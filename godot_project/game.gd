extends WSRFBridge
## The bridge: the one script that answers WSRF's questions. A project setting names it.


func _ready() -> void:
	WSRF.action_requested.connect(_on_action_requested)


func _check_action(action: WSRFMenuAction, _site_id: String, _player_index: int) -> void:
	get_tree().call_group("shop", "check", action)


func _on_action_requested(action_id: String, _site_id: String, _player_index: int) -> void:
	if action_id == "new_game_plus":
		WSRF.new_game_plus()
	else:
		get_tree().call_group("shop", "sell", action_id)

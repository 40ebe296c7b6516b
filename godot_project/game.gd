extends Node
## The bridge: the one place where this game tells WSRF what resting means.

const KINDLE_COST := 5


func _ready() -> void:
	WSRF.bridge = self
	WSRF.action_requested.connect(_on_action_requested)
	WSRF.respawn_completed.connect(Flasks.refill.unbind(1))


func _apply_rest_effects(_ticket: WSRFTicket) -> void:
	_player().health = Player.MAX_HEALTH
	Flasks.refill()


## The Kindle action, in sites/bonfire_profile.tres, requires this tag.
func _get_tags(_player_index: int) -> PackedStringArray:
	return ["Embers.Enough"] if _player() and _player().embers >= KINDLE_COST else []


func _on_action_requested(action_id: String, _site_id: String, _player_index: int) -> void:
	if action_id == "kindle":
		_player().embers -= KINDLE_COST
		Flasks.add_one()


func _player() -> Player:
	return get_tree().get_first_node_in_group("player") as Player

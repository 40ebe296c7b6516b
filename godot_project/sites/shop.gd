extends StaticBody3D
## Its menu is a rest site's. The ID of each action is the player's variable that it raises.

const PRICE := 5

var stock: Dictionary[String, int] = {"max_flasks": 1, "max_health": 2}


func check(action: WSRFMenuAction) -> void:
	if action.id in stock and (stock[action.id] == 0 or Player.find(self).embers < PRICE):
		action.enabled = false
		action.reason = "Sold out" if stock[action.id] == 0 else "Needs %d embers" % PRICE


func sell(ware: String) -> void:
	stock[ware] -= 1
	Player.find(self).embers -= PRICE
	Player.find(self)[ware] += 1

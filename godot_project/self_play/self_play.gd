extends "hands.gd"
## Plays the demo when it is started with `-- --autoplay play`, and then, in a new process,
## with `-- --autoplay continue`.

const BY_THE_BONFIRE := Vector2(0, 3.6)


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if "--autoplay" not in arguments:
		return
	await settle()
	if "continue" in arguments:
		await _continue_from_the_save()
		await _travel()
		await _roll_back()
	else:
		await _clear_the_courtyard()
		await _rest_and_die()
	get_tree().quit()


func _clear_the_courtyard() -> void:
	print("The bonfire loop")
	await choose("New Game")
	await check(state_of("Bonfire") == RestSite.STATE_UNDISCOVERED, "a new game begins")
	await walk([BY_THE_BONFIRE])
	await check(state_of("Bonfire") == RestSite.STATE_DISCOVERED, "the bonfire is discovered")
	await interact()
	await check(_is_lit(), "the bonfire is activated")

	await walk([Vector2(8, 0), Vector2(8, -5)])
	await kill("Hollow1")
	await kill("Hollow2")
	await check(not find("Hollow1") and not find("Hollow2"), "two enemies are killed and freed")
	await kill("Pot1")
	await walk([Vector2(8, -15), Vector2(8, -20)])
	await check(not find("Pot1") and not find("Trap").is_armed, "a pot breaks, a trap springs")
	await kill("Warden")
	await check(not find("Warden"), "the boss is killed")
	await walk([Vector2(-10, -28)])
	await check(not find("Flask") and Flasks.capacity == 3, "the unique flask is taken")
	await walk([Vector2(-8, -18), Vector2(-8, -6), Vector2(-7.5, -1), BY_THE_BONFIRE])
	await check(_is_gate_open(), "the shortcut is opened, and leads back to the bonfire")


func _rest_and_die() -> void:
	await check(player.health < Player.MAX_HEALTH and _remains() == 4, "the fights left their mark")
	await interact()
	await choose("Rest")
	await check(find("Hollow1") and find("Hollow2"), "after a rest the enemies are back")
	await check(find("Pot1") and find("Trap").is_armed, "so are the pot and the trap")
	await check(_remains() == 0, "what was spawned is swept away")
	await check(_is_progress_kept(), "the boss, the flask and the shortcut are as they were left")
	await check(player.health == Player.MAX_HEALTH and Flasks.full == 3, "the player is refreshed")

	await walk([Vector2(8, 0), Vector2(8, -5)])
	await kill("Hollow1")
	await walk([Vector2(4, -12)])
	await await_respawn()
	await check(stands_on("Bonfire/Respawn"), "the player dies, and stands on the respawn point")
	await check(player.health == Player.MAX_HEALTH and player.embers == 8, "alive, embers kept")
	await check(find("Hollow1") and _is_progress_kept(), "the region has reset, but for progress")
	await tap("quit")
	await until(is_in.bind("Title"), "the title screen")
	await check(WSRF.has_save(), "the game saves and quits")


func _continue_from_the_save() -> void:
	print("A new process")
	await choose("Continue")
	await check(is_in("Courtyard") and stands_on("Bonfire/Respawn"), "the Quick Save is loaded")
	await check(_is_lit() and find("Hollow1") and find("Hollow2"), "bonfire lit, enemies alive")
	await check(_is_progress_kept(), "the boss, the flask and the shortcut are as they were left")
	await check(player.embers == 8, "the player's embers are kept")
	await walk([BY_THE_BONFIRE])
	await interact()
	await choose("Kindle")
	await check(player.embers == 3 and Flasks.capacity == 4, "a custom action buys a flask")


func _travel() -> void:
	print("Other worlds")
	await walk([Vector2(-7.5, -1), Vector2(-8, -20), Vector2(0, -28), Vector2(0, -31)])
	await settle()
	await check(is_in("Marsh") and player.embers == 3, "a portal leads to the marsh")
	await walk([Vector2(-4, 3.6)])
	await interact()
	await walk([Vector2(-14, 4)])
	await await_respawn()
	await check(is_in("Courtyard"), "drowning in the marsh ends in the courtyard")
	await check(stands_on("Bonfire/Respawn"), "at the bonfire: a waypoint is no respawn point")
	await walk([BY_THE_BONFIRE])
	await travel_to("Marsh Waystone")
	await check(is_in("Marsh") and stands_on("Waypoint/Arrival"), "fast travel to the marsh")

	await walk([Vector2(4, 3.6)])
	await interact()
	await interact()
	await choose("Save")
	WSRF.close_menu()
	await check(WSRF.list_saves()[0].site_name == "Old Lantern", "the save point saves")
	await kill("Hollow")
	await walk([Vector2(0, -8), Vector2(0, -24), Vector2(-3, -25.4)])
	await interact()
	await check(_island() == null, "the island is not loaded from afar")
	await walk([Vector2(0, -31), Vector2(0, -48)])
	await until(func() -> bool: return _island() != null, "the island")
	await walk([Vector2(0, -59.4)])
	await interact()
	await check(_island().get_node("Sanctuary/Flame").visible, "the island streams in")
	await travel_to("Courtyard Bonfire")
	await check(is_in("Courtyard") and _is_progress_kept(), "fast travel back to the courtyard")
	await walk([BY_THE_BONFIRE])
	await travel_to("Island Sanctuary")
	var arrival := _island().get_node("Sanctuary/Arrival").get_path()
	await check(stands_on(arrival) and player.is_on_floor(), "fast travel onto the streamed island")
	await check(not find("Hollow"), "travel resets nothing")


func _roll_back() -> void:
	print("A 2D level that rolls back")
	await walk([Vector2(0, -56), Vector2(0, -31), Vector2(5, -27), Vector2(5, -29)])
	await settle()
	await check(is_in("Cave") and player.embers == 4, "a portal leads to the cave")
	await _jump_at([660])
	await walk([Vector2(1150, 0)])
	await check(player.embers == 6, "one ember is taken before a checkpoint, and one after it")
	await walk([Vector2(1300, 0)])
	await await_respawn()
	await check(stands_on("Checkpoint2/Respawn"), "spikes send the player back to the checkpoint")
	await check(not find("Ember1") and find("Ember2") != null, "only the second ember is back")
	await check(player.embers == 5, "and the count has rolled back with it")
	await _jump_at([1180, 1460, 1720, 1990, 2380])
	await walk([Vector2(2800, 0)])
	await settle()
	await check(is_in("Courtyard") and _is_progress_kept(), "the cave leads home")


func _jump_at(places: Array[float]) -> void:
	for x: float in places:
		await walk([Vector2(x, 0)])
		Input.action_press("right")
		await tap("jump")


func _is_lit() -> bool:
	return state_of("Bonfire") == RestSite.STATE_ACTIVATED and find("Bonfire/Flame").visible


func _is_gate_open() -> bool:
	return find("Gate").is_open and find("Gate/Bars").position.y < -2


func _is_progress_kept() -> bool:
	return not find("Warden") and not find("Flask") and Flasks.capacity >= 3 and _is_gate_open()


func _remains() -> int:
	return get_tree().get_node_count_in_group("remains")


func _island() -> Node:
	return get_tree().current_scene.find_child("Island", true, false)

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
		await _begin_anew()
	else:
		await _clear_the_courtyard()
		await _rest_and_die()
	get_tree().quit()


func _clear_the_courtyard() -> void:
	print("The bonfire loop")
	await choose("New Game")
	await choose("Slot 2")
	await check(state_of("Bonfire") == RestSite.STATE_UNDISCOVERED, "a new game begins")
	await walk([BY_THE_BONFIRE])
	await check(state_of("Bonfire") == RestSite.STATE_DISCOVERED, "the bonfire is discovered")
	await interact()
	await check(_is_lit(), "the bonfire is activated")

	await walk([Vector2(8, 0), Vector2(8, -5)])
	await kill("Hollow1")
	await kill("Hollow2")
	await settle()
	await check(not find("Hollow1") and not find("Hollow2"), "two enemies are killed and freed")
	await kill("Pot1")
	await walk([Vector2(8, -13), Vector2(8, -17)])
	await check(not find("Pot1") and not find("Trap").is_armed, "a pot breaks, a trap springs")
	await interact()
	await check(player.position.z < -18, "the fog gate leads to the boss")
	await kill("Warden")
	await check(find("Warden") and WSRF.has_tag("Boss.Warden"), "the boss is won while it falls")
	await walk([Vector2(-10, -28)])
	await until(func() -> bool: return not find("Warden"), "the boss to go")
	await check(not find("Flask") and player.max_flasks == 3, "the unique flask is taken")
	await walk([Vector2(-8, -18), Vector2(-8, -6), Vector2(-7.5, -1), BY_THE_BONFIRE])
	await check(_is_gate_open(), "the shortcut is opened, and leads back to the bonfire")


func _rest_and_die() -> void:
	await check(player.health < player.max_health and _remains() == 1, "the fights left their mark")
	await interact()
	await choose("Rest")
	await check(find("Hollow1") and find("Hollow2"), "after a rest the enemies are back")
	await check(find("Pot1") and find("Trap").is_armed, "so are the pot and the trap")
	await check(_remains() == 0, "what was spawned is swept away")
	await check(_is_progress_kept(), "the boss, the flask and the shortcut are as they were left")
	await check(player.health == 5 and player.flasks == 3, "the player is refreshed")

	await walk([Vector2(8, 0), Vector2(8, -5)])
	await kill("Hollow1")
	await walk([Vector2(4, -12)])
	await await_respawn()
	await check(stands_on("Bonfire/Respawn"), "the player dies, and stands on the respawn point")
	await check(player.health == 5 and player.embers == 0 and _drop(), "alive, the embers dropped")
	await check(find("Hollow1") and _is_progress_kept(), "the region has reset, but for progress")
	await tap("quit")
	await until(is_in.bind("Title"), "the title screen")
	await check(WSRF.has_save("slot_2"), "the game saves to its slot, and shows the title")


func _continue_from_the_save() -> void:
	print("A new process")
	await choose("Continue")
	await check(is_in("Courtyard") and stands_on("Bonfire/Respawn"), "the slot is continued")
	await check(_is_lit() and find("Hollow1") and find("Hollow2"), "bonfire lit, enemies alive")
	await check(_is_progress_kept(), "the boss, the flask and the shortcut are as they were left")
	var stain: Vector3 = _drop().get_parent().global_position
	await walk([Vector2(8, 0), Vector2(8, -5), Vector2(stain.x, stain.z)])
	await check(
		player.embers == 8 and not _drop(), "the bloodstain has waited, and gives them back"
	)
	await kill("Hollow1")
	await kill("Hollow2")
	await walk([Vector2(8, -5), Vector2(8, 0), Vector2(2, 6), Vector2(-8, 5.5)])
	await interact()
	await choose("Buy a Flask")
	await choose("Leave")
	await check(player.embers == 5 and player.max_flasks == 4, "the shop sells its last flask")


func _travel() -> void:
	print("Other worlds")
	var health: int = player.health
	await walk([Vector2(-5, 5.5), Vector2(-5, 0), Vector2(-7.5, -1), Vector2(-8, -20)])
	await walk([Vector2(0, -28), Vector2(0, -31)])
	await settle()
	await check(is_in("Marsh") and stands_on("FromCourtyard"), "a door leads to the marsh")
	await check(player.embers == 5 and player.health == health, "embers and health come along")
	await walk([Vector2(-4, 3.6)])
	await interact()
	await walk([Vector2(-14, 4)])
	await await_respawn()
	await check(is_in("Courtyard"), "drowning in the marsh ends in the courtyard")
	await check(stands_on("Bonfire/Respawn"), "at the bonfire: a waypoint is no respawn point")
	await walk([BY_THE_BONFIRE])
	await travel_to("Marsh Waystone")
	await check(is_in("Marsh") and stands_on("Waypoint/Arrival"), "fast travel to the marsh")
	var shore: Vector3 = _drop().get_parent().global_position
	await walk([Vector2(-4, 4.5), Vector2(shore.x, shore.z)])
	await check(player.embers == 5, "the embers lie on the shore, not in the water")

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
	await check(is_in("Cave") and player.embers == 6, "a door leads to the cave")
	await walk([Vector2(760, 0)])
	await WSRF.player_settled
	await settle()
	await check(player.position.x < 700 and not is_dying(), "a pit puts the player back")
	await walk([Vector2(550, 0)])
	await _jump_at([660])
	await walk([Vector2(1150, 0)])
	await check(player.embers == 8, "one ember is taken before a checkpoint, and one after it")
	await walk([Vector2(1300, 0)])
	await await_respawn()
	await check(stands_on("Checkpoint2/Respawn"), "spikes send the player back to the checkpoint")
	await check(
		find("Embers").get_child_count() == 8, "of the painted embers, only the second is back"
	)
	await check(player.embers == 7, "and the count has rolled back with it")
	await _jump_at([1180, 1460, 1720, 1990, 2380])
	await walk([Vector2(2800, 0)])
	await settle()
	await check(is_in("Courtyard") and _is_progress_kept(), "the cave leads home")


func _begin_anew() -> void:
	print("New Game+")
	await check(find("Shop").stock.max_flasks == 0, "the shop is still sold out")
	await walk([BY_THE_BONFIRE])
	await interact()
	await choose("Begin Anew")
	await check(WSRF.cycle == 1 and player.max_flasks == 4, "the player keeps its flasks")
	await check(find("Fog") and find("Warden").health == 16, "the boss is back, twice as strong")
	await tap("quit")
	await until(is_in.bind("Title"), "the title screen")
	await choose("Load")
	await choose("Slot 2  ·  New Game+ 1")
	await check(is_in("Courtyard") and WSRF.deaths == 3, "the slot list opens that game again")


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
	return not (find("Warden") or find("Fog") or find("Flask")) and _is_gate_open()


func _remains() -> int:
	return get_tree().get_node_count_in_group("remains")


func _drop() -> WSRFDrop:
	var drops := get_tree().root.find_children("*", "WSRFDrop", true, false)
	return drops[0] if drops else null


func _island() -> Node:
	return get_tree().current_scene.find_child("Island", true, false)

extends "../ops/game.gd"
## What the tests of slots share: a game with a title screen, and three ways to hold its levels.

enum Holding { SCENES, MAIN_SCENE, MANAGER }

const MAIN := "res://made/main.tscn"

var holding := Holding.SCENES

var _player_values := {}


## Writes the game, and shows its title screen.
func make_game():
	var has_own_player := holding != Holding.MAIN_SCENE
	var parts := func(): return [guard(), player() if has_own_player else world()]
	forest({}, parts.call())
	mines({}, parts.call())
	main(FOREST)
	use_game()
	await open_scene(title())


## Sets up a game whose files are written, as a new process must.
func use_game():
	var first := MAIN if holding == Holding.MAIN_SCENE else FOREST
	ProjectSettings.set_setting("wsrf/game/first_scene", first)
	if holding == Holding.MANAGER:
		var change := func(path):
			await frames(3)
			get_tree().change_scene_to_file(path)
		use_bridge({_change_world = change})


## Gives these values to the StateComponent of each player that comes from now on.
func set_up_players(values: Dictionary):
	_player_values = values
	get_tree().node_added.connect(_set_up_player)


func after_each():
	if get_tree().node_added.is_connected(_set_up_player):
		get_tree().node_added.disconnect(_set_up_player)


func _set_up_player(node: Node):
	if node is StateComponent and node.is_player:
		with(node, _player_values)


func guard() -> Node:
	var node := thing("Guard", StateComponent.PRESET_ENEMY)
	node.set_script(preload("game/guard.gd"))
	return node


## Goes to a level in the game's own way.
func walk_to(path: String):
	if holding != Holding.MAIN_SCENE:
		await open_scene(path)
		return
	var old: Node = scene().level
	old.get_parent().remove_child(old)
	scene().open(path)
	await frames(2)


## Starts a game in the slot, and ends it with these coins.
func play_slot(slot: String, coins: int):
	await ends(WSRF.start_game(slot))
	named("Player").coins = coins
	await ends(WSRF.end_game())


func coins_in(slot: String) -> int:
	await ends(WSRF.continue_game(slot))
	return named("Player").coins


func file_of(slot: String) -> String:
	return FileAccess.get_file_as_string("user://wsrf/%s.json" % slot)


func slots() -> Array:
	var names := Array(WSRF.list_saves()).map(func(info): return info.slot)
	names.sort()
	return names


## From now on, no save can be written.
func break_the_disk():
	write_file("user://in_the_way", "")
	ProjectSettings.set_setting("wsrf/save/directory", "user://in_the_way/saves")

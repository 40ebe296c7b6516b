# needs: debug-library
extends "res://world/base.gd"
## Runs the code that WSRF has for Godot 4.5, in whichever engine this is.

const LISTENER := """
	var heard := []
	func hear(a = null, b = null, c = null):
		heard = [a, b, c].filter(func(argument): return argument != null)
"""


func before_each():
	Engine.set_meta("wsrf_as_4_5", true)


func after_each():
	Engine.remove_meta("wsrf_as_4_5")


func animated(title: String, preset: int) -> Node:
	var library := AnimationLibrary.new()
	library.add_animation("rise", animation(10.0, {".:position:y": {0.0: 0.0, 10.0: 100.0}}))
	var player := make("AnimationPlayer", "Player")
	player.add_animation_library("", library)
	return actor(title, preset, {}, [player])


func pause_at(player: AnimationPlayer, seconds: float):
	player.play("rise")
	player.seek(seconds, true)
	player.pause()


func test_a_paused_player_keeps_its_place():
	await play([animated("Lift", SHORTCUT)])
	var player: AnimationPlayer = here("Lift/Player")
	player.play("rise")
	player.stop()
	await save()
	pause_at(player, 4.0)
	await save()
	pause_at(player, 8.0)
	await load_save()
	player = here("Lift/Player")
	assert_eq([player.is_playing(), player.current_animation_position], [false, 4.0])


func test_a_reset_stops_a_paused_player_each_time():
	await play([animated("Bat", ENEMY)])
	for round in 2:
		var player: AnimationPlayer = here("Bat/Player")
		pause_at(player, 4.0)
		await rest()
		await rest()
		player.play("rise")
		assert_eq(player.current_animation_position, 0.0)


func test_append_source_binds_the_source_of_a_rebuilt_actor():
	var bat := actor("Bat", ENEMY)
	var root := make("Node2D", "Level", {script = LISTENER}, [bat])
	bat.died.connect(root.hear.bind(7), CONNECT_PERSIST | CONNECT_APPEND_SOURCE_OBJECT)
	await open_scene(scene(root))
	await kill("Bat")
	await rest()
	here("Bat").died.emit()
	# A later engine adds the source once more, by itself.
	var added := [here("Bat")] if Engine.get_version_info().minor > 5 else []
	assert_eq(here().heard, added + [here("Bat"), 7])

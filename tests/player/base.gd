extends "../ops/game.gd"
## Builds players from a few lines of script.

var _made := 0


## A player that does not move by itself. `values` are its component's.
func hero(source: String, values := {}, parts := [], node_name := "Player") -> Node:
	_made += 1
	var body := make("CharacterBody", "Player", 0, 0, [box()] + parts)
	body.set_script(script_for(body, source))
	body.add_child(state(StateComponent.PRESET_PLAYER, "player", values))
	var path := "res://made/hero_%d_%d.tscn" % [_made, randi()]
	return with(instance(write_scene(path, body)), {name = node_name, position = point(0, 0.5)})


## `Spatial` in the source stands for `Node2D` or `Node3D`.
func script_for(node: Node, source: String) -> Script:
	_made += 1
	var body := source.dedent().replace("Spatial", "Node2D" if flat else "Node3D")
	var path := "res://made/script_%d_%d.gd" % [_made, randi()]
	return write_script(path, "extends %s\n%s" % [node.get_class(), body])


func scripted(node: Node, source: String) -> Node:
	node.set_script(script_for(node, source))
	return node


## Writes both levels with this player, opens the forest and rests at the Camp.
func begin_with(player_node: Node, site_values := {}, parts := []) -> void:
	mines(site_values, [with(instance(player_node.scene_file_path), {name = "Player"})])
	await open_scene(forest(site_values, [player_node] + parts))
	await ends(WSRF.rest(named("Camp")))


## Leaves the level, so that the next may be written to the same file.
func start_over() -> void:
	await open_scene(title())
	await ends(WSRF.new_game())


func me(index := 0) -> Node:
	return WSRF.get_player(index)


## Loads the save from the title screen.
func resume() -> void:
	await open_scene(title())
	await ends(WSRF.quick_load())

extends Node
## The game's own ways from one level to the next.

const MAIN := "res://made/main.tscn"
const TITLE := "res://made/title.tscn"

## Whether the levels lie under a main scene that holds the player, or are each the current scene.
var under_main := false
## The level with which the main scene starts.
var first_level := "meadow"


func scene_of(level_name: String) -> String:
	return "res://made/%s.tscn" % level_name


func level() -> Node:
	var levels := get_tree().get_nodes_in_group("level")
	return levels.back() if levels else null


func change_scene(level_name: String) -> void:
	first_level = level_name
	get_tree().change_scene_to_file(MAIN if under_main else scene_of(level_name))


func reload(level_name: String) -> void:
	first_level = level_name
	get_tree().reload_current_scene()


## Adds the next level while the old one is still there.
func swap(level_name: String) -> void:
	var old := level()
	old.queue_free()
	_enter(level_name, old.get_parent())


## Takes the old level out of the tree before it adds the next.
func replace(level_name: String) -> void:
	var old := level()
	var parent := old.get_parent()
	parent.remove_child(old)
	old.queue_free()
	_enter(level_name, parent)


## Keeps the level out of the tree for a moment, as a game does behind a battle screen.
func detach() -> void:
	var kept := level()
	var parent := kept.get_parent()
	parent.remove_child(kept)
	for _frame in 3:
		await get_tree().process_frame
	_add(kept, parent)


func show_title() -> void:
	get_tree().change_scene_to_file(TITLE)


func _enter(level_name: String, parent: Node) -> void:
	if under_main:
		get_tree().get_first_node_in_group("player").position.y = 0
	_add(load(scene_of(level_name)).instantiate(), parent)


func _add(next: Node, parent: Node) -> void:
	parent.add_child(next)
	if not under_main:
		get_tree().current_scene = next

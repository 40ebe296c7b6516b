extends Node
## Changes level as any Godot game does. WSRF remembers the level that is left.

@export_file("*.tscn") var destination: String


func _on_body_entered(_player: Node) -> void:
	get_tree().change_scene_to_file.call_deferred(destination)

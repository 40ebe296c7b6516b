extends Node
## Shows `flame` while the site is activated. Replace this whole branch with the game's own look.

## The site whose state it shows.
@export var site: RestSite
## A 2D or 3D node, visible only while the site is activated.
@export var flame: Node


func _enter_tree() -> void:
	if not site.activated.is_connected(_refresh):
		site.activated.connect(_refresh)
		site.state_restored.connect(_refresh.unbind(1))


func _refresh() -> void:
	var is_lit: bool = site.get_state() == RestSite.STATE_ACTIVATED
	flame.set(&"visible", is_lit)
	flame.propagate_call(&"set_emitting", [is_lit])

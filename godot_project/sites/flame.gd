extends Node
## Shows itself while its site is activated. The site's signals are wired to it in the scene.

@export var site: RestSite


func refresh() -> void:
	set("visible", site.get_state() == RestSite.STATE_ACTIVATED)

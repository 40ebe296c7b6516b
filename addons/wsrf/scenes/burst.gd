extends Node
## Plays its parent's particles once when a drop is collected. They outlast the drop.

## The drop that it waits for.
@export var drop: WSRFDrop


func _ready() -> void:
	drop.collected.connect(_play.unbind(1))


func _play() -> void:
	var particles: Node = get_parent()
	particles.reparent(owner.get_parent())
	particles.connect(&"finished", particles.queue_free)
	particles.set(&"emitting", true)

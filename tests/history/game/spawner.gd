extends Node
## Keeps two enemies alive, and counts them by `tree_exited`.

@export var item: PackedScene
## The frames before its first enemy.
@export var delay := 2

var alive := 0


func _process(_delta: float) -> void:
	if delay > 0:
		delay -= 1
	elif alive < 2:
		var enemy := item.instantiate()
		enemy.position = self.position
		enemy.tree_entered.connect(_on_here)
		enemy.tree_exited.connect(_on_gone)
		add_sibling(enemy)


func _on_here() -> void:
	alive += 1


func _on_gone() -> void:
	alive -= 1

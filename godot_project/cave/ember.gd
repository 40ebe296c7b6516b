extends Area2D


func _on_body_entered(runner: Runner) -> void:
	runner.embers += 1
	queue_free()

extends CharacterBody3D
## Patrols with `await`, so a reset has to re-create it.

var direction := 1.0

@onready var home := position


func _ready() -> void:
	$Animation.play("walk")
	while true:
		$Timer.start(1.0)
		await $Timer.timeout
		direction = -direction


func _physics_process(delta: float) -> void:
	position.x += direction * delta

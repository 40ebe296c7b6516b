extends CharacterBody3D

var is_chasing := false

@onready var home := position
@onready var agent: NavigationAgent3D = $Agent
@onready var states: AnimationNodeStateMachinePlayback = $Tree["parameters/playback"]


func _physics_process(delta: float) -> void:
	if is_chasing:
		position = position.move_toward(agent.get_next_path_position(), 3 * delta)


func chase(place: Vector3) -> void:
	is_chasing = true
	agent.target_position = place
	states.travel("run")

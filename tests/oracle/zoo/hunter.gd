extends CharacterBody3D

@onready var agent: NavigationAgent3D = $Agent


func _physics_process(_delta):
	if not agent.is_navigation_finished():
		velocity = global_position.direction_to(agent.get_next_path_position()) * 2
		move_and_slide()


func chase():
	agent.target_position = global_position + Vector3(3, 0, 1)

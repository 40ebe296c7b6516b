extends CharacterBody2D

@onready var agent: NavigationAgent2D = $Agent


func _physics_process(_delta):
	if not agent.is_navigation_finished():
		velocity = global_position.direction_to(agent.get_next_path_position()) * 60
		move_and_slide()


func chase():
	agent.target_position = global_position + Vector2(80, 10)

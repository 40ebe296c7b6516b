extends RigidBody2D

var bumps := 0


func _on_body_entered(_body):
	bumps += 1


func kick():
	apply_impulse(Vector2(30, -120), Vector2(2, 0))


func blow():
	add_constant_central_force(Vector2(15, 0))


func ice_over():
	physics_material_override.friction = 0.05
	set_deferred("lock_rotation", true)


func grab():
	freeze = not freeze


func grow():
	$Shape.shape.size += Vector2(2, 0)

extends RigidBody3D


func kick():
	apply_impulse(Vector3(0.5, 3, 0), Vector3(0, 0.2, 0.1))


func scorch():
	$Mesh.material_override.albedo_color = Color.BLACK


func swell():
	$Shape.shape.radius += 0.05
	mass += 1


func doze():
	sleeping = true


func grab():
	freeze = not freeze

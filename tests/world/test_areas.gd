extends "base.gd"
# needs: both-physics

const PLATE := """
	var count := 0
	func _ready():
		body_entered.connect(func(_body): count += 1)
		body_exited.connect(func(_body): count -= 1)
		area_entered.connect(func(_area): count += 10)
		area_exited.connect(func(_area): count -= 10)
"""


func cube() -> Node:
	return make("CollisionShape3D", "Shape", {shape = BoxShape3D.new()})


func test_an_area_reports_those_who_stay_and_not_those_who_are_reset_away():
	var away := {position = Vector3(9, 0, 0)}
	await play(
		[
			make("Area3D", "Plate", {script = PLATE}, [cube(), state(TRAP)]),
			make("Area3D", "Aura", {script = PLATE}, [cube()]),
			make("StaticBody3D", "Rock", {}, [cube()]),
			make("CharacterBody3D", "Statue", away, [cube(), state(PROP)]),
		]
	)
	for _round in 3:
		here("Statue").position = Vector3.ZERO
		await physics_frames(4)
		assert_eq([here("Plate").count, here("Aura").count], [12, 12])
		await rest()
		await physics_frames(4)
		assert_eq([here("Plate").count, here("Aura").count], [11, 11])

extends Node2D

var health := 10.0:
	set(value):
		health = clampf(value, 0, 10)
		%Bar.value = health
		%Amount.text = "%d hit points" % health
var is_hurt: bool:
	get:
		return health < 10


func hit():
	health -= 3
	$Sprite.material.set_shader_parameter("flash", 1.0)
	$Sprite.material.set_shader_parameter("tint", Color.RED)
	%Amount.add_theme_color_override("font_color", Color.RED)
	%Bar.get_theme_stylebox("fill").bg_color = Color.ORANGE


func poison():
	%Status.show()
	$Sprite.set_instance_shader_parameter("glow", 0.5)


func disguise():
	$Sprite.material = $Sprite.material.duplicate()
	$Sprite.material.set_shader_parameter("flash", 0.5)

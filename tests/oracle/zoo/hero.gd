extends Node
## A player for 2D and 3D, whose setters add a weapon and move a shield.

var max_hp := 5
var hp := 5
var flasks := 3
var pools := 0
var held: Node
var weapon := "":
	set(value):
		weapon = value
		if held:
			held.queue_free()
		held = Node.new()
		held.set_meta("kind", value)
		hand.add_child(held)
var is_guarding := false:
	set(value):
		is_guarding = value
		shield.reparent(hand if value else back, false)

@onready var hand := $Model/Hand
@onready var back := $Model/Back
@onready var shield := $Model/Back/Shield


func _ready():
	weapon = "stick"


func hurt():
	hp -= 2


func drink():
	flasks -= 1


func find_weapon():
	weapon = "axe" if weapon == "sword" else "sword"


func guard():
	is_guarding = not is_guarding


func dive():
	set("global_position", get("global_position") * 0)


func flee():
	var at = get("global_position")
	at.y += 100
	set("global_position", at)

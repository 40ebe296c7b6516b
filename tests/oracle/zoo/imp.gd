extends Node2D
## It hides a variable, has an internal child, and listens with an `@rpc` method.

signal stung

const Mood := preload("imp_mood.gd")

@export var shoots := false
@export var ammo := 5

var stings := 0

@onready var mood := Mood.new()


func _ready():
	add_child(mood, false, INTERNAL_MODE_BACK)
	stung.connect(_count)


func _validate_property(property):
	if property.name == "ammo" and not shoots:
		property.usage = PROPERTY_USAGE_NONE


func sting():
	ammo -= 1
	mood.is_angry = true
	stung.emit()


func go_deaf():
	if stung.is_connected(_count):
		stung.disconnect(_count)


@rpc
func _count():
	stings += 1

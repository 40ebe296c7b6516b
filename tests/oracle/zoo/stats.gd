extends Resource

@export var gold := 10
@export var perks: Array[String] = []

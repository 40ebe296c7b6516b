extends Resource


class Socket:
	var gem := ""

	class Rune:
		var power := 0


class Charm:
	var label: String
	var uses := 3

	func _init(first_label: String, first_uses: int) -> void:
		label = first_label.to_upper()
		uses = first_uses


@export var title := ""
var durability := 10:
	set(to):
		durability = mini(to, max_durability)
var max_durability := 10
var next
var sockets: Array[Socket] = []
var on_use: Callable

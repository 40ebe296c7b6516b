extends RefCounted

static var inits := 0

var price := 0


class Gem:
	var price := 0

	func _init(first_price):
		price = first_price


func _init(first_price):
	price = first_price
	inits += 1

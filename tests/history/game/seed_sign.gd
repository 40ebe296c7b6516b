extends "chest.gd"
## Shows the value that the autoload rolled.


func _value() -> int:
	return Purse.run_seed

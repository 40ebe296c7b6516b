extends "test_games.gd"
## Here, in 2D, a scene manager of the game's own changes the levels.


func _init():
	holding = Holding.MANAGER
	flat = true

extends "test_games.gd"
## Here, the levels lie under a main scene that holds the player.


func _init():
	holding = Holding.MAIN_SCENE

extends Node
## A node that the player can see. Each script serves a 2D and a 3D node alike.

@export var title := ""


## What the player sees, as one word, or "" for nothing.
func looks() -> String:
	return title

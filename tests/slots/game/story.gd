extends Node
## The game's saved autoload.

var has_met := false

extends Node
## The game's saved autoload.

var has_met := false
var farewells := 0

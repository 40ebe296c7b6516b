extends Node
## The game's saved autoload.

## The width of a column. Each thing stands in a column of its own.
const COLUMN := 16

## What the player has taken, each as its spot and its title.
var items := []
## The rolled values that the player has read, by spot.
var notes := {}
## How many items the player has taken in earlier cycles.
var stowed := 0
var run_seed := randi()


func add(item: Node) -> void:
	items.append([spot_of(item), item.title])
	get_tree().get_first_node_in_group("player").coins += 1


## Gives back what was taken from a level, as a game does that restarts it.
func drop_all_from(level: String) -> void:
	items = items.filter(func(item): return not item[0][0].begins_with(level))
	get_tree().get_first_node_in_group("player").coins = stowed + items.size()
	for spot in notes.keys():
		if level in str(spot):
			notes.erase(spot)


## Makes room for what the next cycle brings again.
func stow() -> void:
	stowed += items.size()
	items = []
	notes = {}


## The place and the column in which a node stands.
func spot_of(node: Node) -> Array:
	var holder := node
	while holder and not holder.has_meta("place"):
		holder = holder.get_parent()
	var place: String = holder.get_meta("place") if holder else "nowhere"
	return [place, floori(node.global_position.x / COLUMN)]

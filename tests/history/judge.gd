extends RefCounted
## Looks at the game as a player would, and holds it to the model.

const Kinds := preload("kinds.gd")
const Model := preload("model.gd")
const Setup := preload("setup.gd")

var _model: Model
var _tree: SceneTree


func _init(model: Model, tree: SceneTree) -> void:
	_model = model
	_tree = tree


## What is wrong, as lines. Where the model allows several states, it is told which one came about.
func faults() -> Array:
	var player := _player_state()
	if player not in _model.now.player:
		return [_fault("the player", _model.now.player, player)]
	_model.now.player = [player]
	var found := _faults_of_things()
	var parameters := _model.parameters()
	if WSRF.get_world_parameters() != parameters:
		found.append(_fault("the level's parameters", [parameters], WSRF.get_world_parameters()))
	var coins: int = _tree.get_first_node_in_group("player").coins
	var taken: int = Purse.stowed + Purse.items.size()
	if coins != taken:
		found.append(_fault("the player's count of the purse", [taken], coins))
	if WSRF.cycle != _model.now.cycle:
		found.append(_fault("the cycle", [_model.now.cycle], WSRF.cycle))
	var drop: Dictionary = _model.now.drop
	var lying := [{"souls": drop.souls}] if drop.get("level") == _model.level() else []
	var expected := [_model.now.deaths, _model.now.world.souls, lying]
	var souls: int = _tree.get_first_node_in_group("player").souls
	var actual := [WSRF.deaths, souls, drops().map(func(node): return node.amounts)]
	if actual != expected:
		found.append(_fault("deaths, souls and drops", [str(expected)], str(actual)))
	return found


func drops() -> Array:
	return _tree.root.find_children("*", "WSRFDrop", true, false)


## Each piece that can be seen, as {thing, word, node}.
func sights() -> Array:
	var found := []
	for node in _tree.get_nodes_in_group("piece"):
		var word: String = node.looks()
		if word and node.visible:
			var spot: Array = node.home if "home" in node else Purse.spot_of(node)
			found.append({thing = Kinds.thing_at(spot), word = word, node = node})
	for node in _tree.get_nodes_in_group("ground"):
		for cell in node.get_used_cells():
			var spot := [Purse.spot_of(node)[0], cell.x]
			found.append({thing = Kinds.thing_at(spot), word = "cell", node = node})
	return found


func _player_state() -> String:
	var levels := _tree.get_nodes_in_group("level")
	var players := _tree.get_nodes_in_group("player")
	if levels.size() != 1 or players.size() != 1:
		return "%d players in %d levels" % [players.size(), levels.size()]
	var y: float = players[0].global_position.y
	var stands := Setup.STANDS.keys().filter(func(stand): return Setup.STANDS[stand].y == y)
	return "%s %s" % [levels[0].get_meta("place"), stands[0] if stands else y]


func _faults_of_things() -> Array:
	var words := {}
	for sight: Dictionary in sights():
		words.get_or_add(sight.thing, []).append(sight.word)
	for item: Array in Purse.items:
		words.get_or_add(Kinds.thing_at(item[0]), []).append("+" + item[1])
	var places := _model.loaded_places() + ["hands"]
	var found := []
	for thing: String in _model.things():
		var seen: Array = words.get(thing, [])
		words.erase(thing)
		seen.sort()
		var actual := " ".join(seen)
		var states := _model.states(thing)
		var fitting := states.filter(func(state): return _visible(thing, state, places) == actual)
		if fitting.is_empty():
			found.append(
				_fault(thing, states.map(func(s): return _shown(thing, s, places)), actual)
			)
		elif fitting.size() < states.size():
			_model.now.world.things[thing] = fitting
	for thing: String in words:
		found.append(_fault(thing, [""], " ".join(words[thing])))
	return found


## What shows of a state: all of it where its place is loaded, and elsewhere what is in the purse.
static func _visible(thing: String, state: String, places: Array) -> String:
	if Model.place_of(thing, state) in places:
		return state
	if "+" not in state:
		return ""
	return " ".join(Array(state.split(" ")).filter(func(word): return word.begins_with("+")))


static func _shown(thing: String, state: String, places: Array) -> String:
	var visible := _visible(thing, state, places)
	return state if visible == state else "%s (unloaded: %s)" % [visible, state]


static func _fault(subject: String, expected: Array, actual) -> String:
	var choices := " or ".join(expected.map(func(state): return "[%s]" % [state]))
	return "%s: expected %s, got [%s]" % [subject, choices, actual]

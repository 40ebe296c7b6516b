extends RefCounted
## Builds the nodes of each kind of thing, and marks them as the manual says.

const BOSS := StateComponent.PRESET_BOSS
const ENEMY := StateComponent.PRESET_ENEMY
const KEPT := StateComponent.PRESET_PERMANENT_SHORTCUT
const PICKUP := StateComponent.PRESET_UNIQUE_PICKUP
const TRAP := StateComponent.PRESET_TRAP

var _test: WSRFTest
var _flat: bool
var _scenes := {}


func _init(test: WSRFTest, flat: bool) -> void:
	_test = test
	_flat = flat


## The nodes that a level holds for that kind. Cells and scene tiles have none of their own.
func of_kind(kind: String) -> Array:
	var nodes := []
	match kind:
		"coin":
			nodes = [coin().instantiate()]
		"enemy":
			nodes = [enemy().instantiate()]
		"door":
			nodes = [_actor("door", "door", KEPT)]
		"crate":
			nodes = [_actor("crate", "crate", KEPT)]
		"boss", "bag_boss":
			nodes = [_actor("boss", "enemy", BOSS)]
			nodes[0].loot = _bag() if kind == "bag_boss" else _prefab("loot", "pickup", PICKUP)
		"slow_boss", "consumed_boss":
			var policy := {consumed_when = "hp <= 0"} if kind == "consumed_boss" else {}
			nodes = [_actor("boss", "slow_boss", BOSS, policy), _actor("exit", "door", KEPT)]
			nodes[0].defeated.connect(nodes[1].open, CONNECT_PERSIST)
		"gate":
			nodes = [_actor("lever", "door", KEPT), _actor("gate", "gate", KEPT)]
			nodes[0].opened.connect(nodes[1].rise, CONNECT_PERSIST)
		"pot":
			nodes = [_actor("pot", "enemy", StateComponent.PRESET_BREAKABLE_PROP)]
			nodes[0].add_child(_prefab("key", "pickup", PICKUP).instantiate())
		"fading_coin":
			nodes = [_actor("coin", "fading_pickup", PICKUP)]
		"lift":
			nodes = [_actor("lift", "lift", KEPT)]
		"corpse_boss":
			nodes = [_actor("boss", "corpse", BOSS, {dies_when = "hp <= 0"})]
		"corpse_enemy":
			nodes = [_actor("enemy", "corpse", ENEMY, {dies_when = "hp <= 0"})]
		"pooled_enemy":
			var pooled := scene("pooled", _actor("enemy", "corpse", ENEMY, {dies_when = "died"}))
			nodes = [node("Pool", "enemy_pool", {item = pooled})]
		"chest":
			nodes = [_actor("chest", "chest", KEPT)]
			nodes[0].has_lid = true
		"listed_chest":
			nodes = [_actor("chest", "chest", KEPT, {persistent_properties = ["item"]})]
		"hooked_chest":
			nodes = [_actor("chest", "hooked_chest", KEPT)]
		"seed_sign":
			nodes = [_piece("chest", "seed_sign")]
		"made_enemy":
			nodes = [node("Shelf", "shelf", {item = enemy()})]
		"late_coin", "named_late_coin":
			var id := "cup" if kind == "named_late_coin" else ""
			nodes = [node("Shelf", "shelf", {item = coin(), late = true, item_id = id})]
		"spawner", "marked_spawner", "eager_spawner":
			nodes = [node("Nest", "spawner", {item = _prefab("bat", "enemy", ENEMY)})]
			if kind == "eager_spawner":
				nodes[0].delay = 0
			if kind != "spawner":
				mark(nodes[0], TRAP)
		"shot_pool":
			nodes = [_actor("pool", "shot_pool", TRAP)]
			nodes[0].item = _prefab("shot", "piece", StateComponent.PRESET_RUNTIME_ACTOR)
	for made: Node in nodes:
		if not made.scene_file_path and made.has_node("State"):
			made.get_node("State").stable_id += "-" + kind
	return nodes


func coin() -> PackedScene:
	return _prefab("coin", "pickup", PICKUP)


func enemy() -> PackedScene:
	return _prefab("enemy", "enemy", ENEMY)


## A 2D or 3D node, with a script from game/.
func node(node_name: String, script := "", values := {}, children := []) -> Node:
	var made: Node = Node2D.new() if _flat else Node3D.new()
	made.name = node_name
	if script:
		made.set_script(load("res://history/game/%s.gd" % script))
	for property: String in values:
		made.set(property, values[property])
	for child: Node in children:
		made.add_child(child)
	return made


## Makes the node an actor.
func mark(actor: Node, preset: int, policy := {}) -> Node:
	var state := StateComponent.new()
	state.name = "State"
	state.behavior_preset = preset
	state.stable_id = actor.name.to_lower()
	for property: String in policy:
		state.set(property, policy[property])
	actor.add_child(state)
	return actor


## Writes the node as a scene file, unless that file is written already, and frees it.
func scene(file: String, root: Node) -> PackedScene:
	if file in _scenes:
		root.free()
	else:
		_scenes[file] = load(_test.write_scene(Doors.scene_of(file), root))
	return _scenes[file]


func _piece(title: String, script: String) -> Node:
	var piece := node(title.capitalize(), script, {title = title})
	piece.add_to_group("piece", true)
	return piece


func _actor(title: String, script: String, preset: int, policy := {}) -> Node:
	return mark(_piece(title, script), preset, policy)


func _prefab(title: String, script: String, preset: int) -> PackedScene:
	return scene(title, _actor(title, script, preset))


func _bag() -> PackedScene:
	var bag := _actor("bag", "pickup", PICKUP)
	bag.add_child(_actor("lock", "door", KEPT))
	bag.add_child(_prefab("gem", "pickup", PICKUP).instantiate())
	return scene("bag", bag)

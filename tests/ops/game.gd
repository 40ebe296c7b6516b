extends WSRFTest
## Builds small games in 3D or, with `flat`, in 2D. Places are in metres: x along the floor, y up.

const Thing := preload("actors/thing.gd")
const FOREST := "res://made/forest.tscn"
const MINES := "res://made/mines.tscn"
const TITLE := "res://made/title.tscn"
const PLAYER := "res://made/player.tscn"

var flat := false
## WSRF's signals by name, from `listen()` on.
var heard := []


func point(x: float, y := 0.0):
	return Vector2(x, -y) * 32 if flat else Vector3(x, y, 0)


func where(node: Node) -> Vector2:
	var at = node.global_position
	return Vector2(at.x, -at.y) / 32 if flat else Vector2(at.x, at.y)


func assert_stands(node: Node, x: float, y := 0.5, note := ""):
	assert_near(where(node), Vector2(x, y), 0.05, note)


func scene() -> Node:
	return get_tree().current_scene


func named(node_name: String) -> Node:
	return scene().find_child(node_name, true, false)


func id_of(site_name: String) -> String:
	return named(site_name).get_node("RestSite").get_site_id()


## How often a player has come into any trigger, in any level.
func touches() -> int:
	return Engine.get_meta("touches", 0)


func listen():
	Engine.set_meta("touches", 0)
	for declared in ClassDB.class_get_signal_list("WSRF", true):
		var note := func(_a = 0, _b = 0, _c = 0): heard.append(declared.name)
		WSRF.connect(declared.name, note)


## Awaits a ticket, and checks how it ends.
func ends(ticket: WSRFTicket, code := "ok") -> WSRFResult:
	var result: WSRFResult = await ticket.wait()
	assert_eq(result.code, code, result.message)
	return result


func refused(ticket: WSRFTicket, code: String):
	assert_false(ticket.accepted, code)
	assert_eq(ticket.result.code, code, ticket.result.message)
	assert_ne(ticket.result.message, "")


## A bridge whose hooks are the given callables, by name.
func use_bridge(hooks: Dictionary) -> Object:
	var source := "extends RefCounted\nvar hooks\n"
	for hook in hooks:
		var call := "hooks.%s.call(%s)"
		var parameters := ", ".join(["a", "b", "c"].slice(0, hooks[hook].get_argument_count()))
		source += "func %s(%s): return await %s\n" % [hook, parameters, call % [hook, parameters]]
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	var bridge = script.new()
	bridge.hooks = hooks
	WSRF.bridge = bridge
	return bridge


## `type` is a class without its 2D or 3D.
func make(type: String, node_name: String, x := 0.0, y := 0.0, children := []) -> Node:
	var node = ClassDB.instantiate(type + ("2D" if flat else "3D"))
	node.name = node_name
	node.position = point(x, y)
	for child in children:
		node.add_child(child, true)
	return node


func box(width := 1.0, height := 1.0) -> Node:
	var node := make("CollisionShape", "Shape")
	node.shape = RectangleShape2D.new() if flat else BoxShape3D.new()
	# A level that is written anew must not get the cached shapes of the old one.
	node.shape.resource_scene_unique_id = "box%d" % randi()
	node.shape.size = Vector2(width, height) * 32 if flat else Vector3(width, height, 4)
	return node


func with(object: Object, values: Dictionary) -> Object:
	for property in values:
		assert(property in object, property)
		object.set(property, values[property])
	return object


func state(preset: int, id: String, values := {}) -> Node:
	var component := StateComponent.new()
	component.name = "State"
	component.behavior_preset = preset
	component.stable_id = id
	return with(component, values)


func ground(x := 0.0, width := 200.0) -> Node:
	return make("StaticBody", "Ground", x, -0.5, [box(width)])


func thing(node_name: String, preset: int, region := "Forest") -> Node:
	var node := make("Node", node_name, 0, 0, [state(preset, node_name, {regions = [region]})])
	node.set_script(Thing)
	return node


func trigger(node_name: String, x: float, y := 0.5, width := 1.0, height := 1.0) -> Node:
	var node := make("Area", node_name, x, y, [box(width, height)])
	node.set_script(Thing)
	return node


## Its respawn point is 1 m to the right, and its arrival point 1 m to the left.
func site(node_name: String, x: float, values := {}, preset := RestSite.PRESET_BONFIRE) -> Node:
	var rest_site := RestSite.new()
	rest_site.name = "RestSite"
	if preset != RestSite.PRESET_BONFIRE:
		rest_site.apply_preset(preset)
	rest_site.display_name = node_name
	rest_site.show_messages = false
	rest_site.built_in_interaction = false
	rest_site.respawn_point = ^"../Respawn"
	rest_site.arrival_point = ^"../Arrival"
	rest_site.proximity_area = ^"../Near"
	var parts := [
		with(rest_site, values),
		state(StateComponent.PRESET_PERMANENT_SHORTCUT, node_name),
		make("Marker", "Respawn", 1, 0.5),
		make("Marker", "Arrival", -1, 0.5),
		make("Area", "Near", 0, 1, [box(4, 2)])
	]
	return make("Node", node_name, x, 0, parts)


func spawn_point(id: String, x: float) -> Node:
	return make("Marker", id, x, 0.5, [with(WSRFSpawnPoint.new(), {spawn_id = id})])


## An instance of a character that falls, with `PRESET_PLAYER` unless it is no actor.
func player(x := 0.0, is_actor := true, node_name := "Player") -> Node:
	var body := make("CharacterBody", "Player", 0, 0, [box()])
	body.set_script(load("res://ops/actors/player_%dd.gd" % (2 if flat else 3)))
	body.add_to_group("player", true)
	if is_actor:
		var values := {persistent_properties = ["coins"]}
		body.add_child(state(StateComponent.PRESET_PLAYER, "player", values))
	return with(instance(write_scene(PLAYER, body)), {name = node_name, position = point(x, 0.5)})


func instance(path: String) -> Node:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()


func level(path: String, parts: Array) -> String:
	var root := make("Node", path.get_file().get_basename().capitalize(), 0, 0, parts)
	root.set_script(Thing)
	return write_scene(path, root)


func world(id := "") -> Node:
	return with(WSRFWorld.new(), {name = "World", world_id = id})


## Camp at 10 and Tower at 20, with a Wolf, a Boss and a Coin.
func forest(values := {}, parts := []) -> String:
	var usual := [ground(), site("Camp", 10, values), site("Tower", 20, values)]
	usual.append(thing("Wolf", StateComponent.PRESET_ENEMY))
	usual.append(thing("Boss", StateComponent.PRESET_BOSS))
	usual.append(thing("Coin", StateComponent.PRESET_UNIQUE_PICKUP))
	return level(FOREST, usual + parts)


## Cave at 40, with a Bat.
func mines(values := {}, parts := []) -> String:
	var bat := thing("Bat", StateComponent.PRESET_ENEMY, "Mines")
	return level(MINES, [ground(), site("Cave", 40, values), bat] + parts)


## A main scene that holds the player, and starts with the level at `first`.
func main(first: String) -> String:
	var root := make("Node", "Main", 0, 0, [make("Node", "Levels"), player()])
	root.set_script(preload("actors/main.gd"))
	root.first_level = first
	return write_scene("res://made/main.tscn", root)


func title() -> String:
	return write_scene(TITLE, with(Control.new(), {name = "Title"}))


## Opens the forest, with a player at 0.
func open_forest(values := {}, parts := []) -> Node:
	return await open_scene(forest(values, [player()] + parts))


## Lights the site of that name, and gives its ID.
func light(site_name: String, player_index := 0) -> String:
	await ends(WSRF.activate_site(named(site_name), player_index))
	return id_of(site_name)


## Lights the Cave and goes to the forest. Gives the Cave's ID.
func explore(values := {}, mine_parts := []) -> String:
	await open_scene(mines(values, [player()] + mine_parts))
	var cave := await light("Cave")
	await open_forest(values)
	return cave

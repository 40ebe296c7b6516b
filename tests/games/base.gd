extends WSRFTest
## Builds small 2D games.

## Keeps one test's files apart from those that the engine has cached of another.
var folder := "res://made_%d/" % Time.get_ticks_usec()
var scene: Node:
	get:
		return get_tree().current_scene


## `type` is a class or a scene's path.
func make(type, title, children := [], values := {}):
	var node = load(type).instantiate() if "/" in type else ClassDB.instantiate(type)
	node.name = title
	for property in values:
		node.set(property, values[property])
	for child in children:
		node.add_child(child)
	return node


func state(preset, values := {}):
	var own = {behavior_preset = preset, stable_id = "id%d" % randi()}
	return make("StateComponent", "State", [], own.merged(values))


func actor(title, preset, values := {}):
	return make("Node2D", title, [state(preset, values)])


func site(at := Vector2(500, 0)):
	var parts = [state(StateComponent.PRESET_PERMANENT_SHORTCUT), make("RestSite", "RestSite")]
	return make("Node2D", "Site", parts, {position = at})


func shape():
	return make("CollisionShape2D", "Shape", [], {shape = CircleShape2D.new()})


func hero(values := {}, state_values := {}):
	var parts = [shape(), state(StateComponent.PRESET_PLAYER, state_values)]
	return make("CharacterBody2D", "Hero", parts, values)


func script(title, source):
	return write_script(folder + title + ".gd", source)


func pack(root):
	return write_scene(folder + root.name + ".tscn", root)


func level(title, children):
	return pack(make("Node2D", title, children))


## A node beside the current scene, as an autoload is.
func add_global(node):
	get_tree().root.add_child(node)
	tree_exiting.connect(node.queue_free)
	return node


func succeed(ticket):
	var result = await ticket.wait()
	assert_true(result.ok, str(result))
	await frames(2)


## As a restart does, with an empty scene for the title screen.
func forget_everything():
	await open_scene("res://runner/empty.tscn")
	await succeed(WSRF.new_game())

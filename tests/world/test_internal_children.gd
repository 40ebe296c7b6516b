extends "base.gd"

const BRAIN := """
	var board: Node
	@onready var clock := Timer.new()
	@onready var egg := Node2D.new()
	func _ready():
		board = load("%s").new()
		add_child(board, false, INTERNAL_MODE_FRONT)
		board.add_child(Node2D.new())
		add_child(clock, false, INTERNAL_MODE_BACK)
		add_child(egg)
"""


func brain(title: String, preset: int, setup := {}, type := "Node2D") -> Node:
	var source := BRAIN % script("var angry := false", "Node").resource_path
	return make(type, title, {script = source}, [state(preset, setup)])


func provoke(foe: Node) -> void:
	foe.board.angry = true
	foe.board.get_child(0).position.x = 4
	foe.clock.start(9)
	foe.egg.position.x = 2


func values_of(foe: Node) -> Array:
	var places := [foe.board.get_child(0).position.x, foe.egg.position.x]
	return [foe.board.angry, foe.clock.is_stopped()] + places


func test_they_are_reset_and_saved():
	await play([brain("Foe", ENEMY), brain("Kept", SHORTCUT)])
	provoke(here("Foe"))
	provoke(here("Kept"))
	assert_eq(counts(await rest()), [1, 0, 0, 1])
	assert_eq(values_of(here("Foe")), [false, true, 0.0, 0.0])
	var expressions := ["get_node('Kept').board.angry", "get_node('Kept').egg.position.x"]
	assert_eq(await after_restart(here().scene_file_path, expressions), [true, 2.0])
	await leave_and_return()
	assert_eq(values_of(here("Kept")), [true, false, 4.0, 2.0])


func test_lost_moved_and_added_ones():
	for mode in [StateComponent.RECREATE_WHEN_NEEDED, StateComponent.RECREATE_ONLY_IF_FREED]:
		await play([brain("Foe", ENEMY, {recreate = mode})])
		here("Foe").board.free()
		here("Foe").clock.reparent(here("Foe").egg)
		here("Foe").add_child(Node.new(), false, Node.INTERNAL_MODE_BACK)
		await rest()
		var foe := here("Foe")
		assert_eq(foe.get_children(), [here("Foe/State"), foe.egg])
		assert_eq(foe.get_children(true), [foe.board, here("Foe/State"), foe.egg, foe.clock])
		assert_eq(values_of(foe), [false, true, 0.0, 0.0])


func test_the_engines_own_are_left_alone():
	await play([brain("Field", ENEMY, {}, "LineEdit")])
	var menu: PopupMenu = here("Field").get_menu()
	here("Field").board.angry = true
	assert_eq(counts(await rest()), [1, 0, 0, 0])
	assert_true(is_instance_valid(menu) and not here("Field").board.angry)

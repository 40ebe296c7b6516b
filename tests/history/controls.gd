extends RefCounted
## Carries out steps in the real game.

const Judge := preload("judge.gd")
const Kinds := preload("kinds.gd")
const Setup := preload("setup.gd")
const Step := preload("step.gd")
## Enough for a level that lays itself out late, and for a slow move.
const SETTLE_FRAMES := 6
const SLOW_FRAMES := 20

## The ID of each site that was lit, by its level and name.
var site_ids := {}
## The ID of each level that `go` has opened.
var world_ids := {}

var _setup: Setup
var _judge: Judge
var _tree: SceneTree
var _tickets: Array[WSRFTicket] = []
var _slow := false


func _init(setup: Setup, judge: Judge, tree: SceneTree) -> void:
	_setup = setup
	_judge = judge
	_tree = tree


## Returns in the same frame, unless the step itself takes several.
func play(step: Step) -> void:
	if step.thing:
		_move(step)
		return
	match step.verb:
		"put":
			var crate := _player().get_node("Hands").get_child(0)
			crate.put(_place(step.arguments[0]), int(step.arguments[1]))
		"walk":
			_player().position.y = Setup.STANDS[step.arguments[0]].y
		"leave":
			Doors.call(step.arguments[0], step.arguments[1])
		"go":
			await _go(step.arguments[0], step.arguments[1])
		"stray":
			await _stray()
		"forget":
			Purse.drop_all_from(step.arguments[0])
			var level: String = step.arguments[0]
			_tickets.append(WSRF.forget_world(world_ids.get(level, Doors.scene_of(level))))
		"detach":
			await Doors.detach()
		"toggle":
			_tree.set_group("tiles", "enabled", false)
			await frames(2)
			_tree.set_group("tiles", "enabled", true)
		"rest":
			var site: RestSite = Doors.level().get_node(step.arguments[0] + "/RestSite")
			var level: String = Doors.level().get_meta("place")
			site_ids["%s %s" % [level, step.arguments[0]]] = site.get_site_id()
			_tickets.append(WSRF.rest(site))
		"travel":
			_tickets.append(WSRF.fast_travel(site_ids[" ".join(step.arguments)]))
		"die":
			_tickets.append(WSRF.respawn())
		"perish":
			_tickets.append(WSRF.report_death())
		"earn":
			_player().souls += int(step.arguments[0])
		"recover":
			await _recover()
		"save":
			_tickets.append(WSRF.quick_save())
		"load":
			_tickets.append(WSRF.quick_load())
		"title":
			Doors.show_title()
			await frames(3)
			if "save" in step.arguments:
				await _finish(WSRF.quick_save())
			_tickets.append(WSRF.quick_load())
		"new_game":
			await _finish(WSRF.new_game())
			Doors.change_scene(Setup.LEVELS[0])
		"start":
			_tickets.append(WSRF.start_game("", _first_scene()))
		"continue":
			_tickets.append(WSRF.continue_game())
		"end":
			if "held" in step.arguments:
				WSRF.hold_saves("cutscene")
			await _finish(WSRF.end_game(Doors.TITLE))
			_tickets.append(WSRF.continue_game())
		"next_cycle":
			await _finish(WSRF.new_game_plus(_first_scene(), "lit" in step.arguments))
			Purse.stow()
		"autosave":
			await _autosave("held" in step.arguments)
		"quit", "update":
			ProjectSettings.set_setting("wsrf/save/save_on_quit", "save" in step.arguments)
		"wait":
			pass
		_:
			push_error("There is no such step.")


## Waits until all that the steps began has ended.
func settle() -> void:
	while _tickets:
		await _finish(_tickets.pop_front())
	await frames(2)
	while not _tree.get_nodes_in_group("cell").all(_has_streamed):
		await _wait_for_threads()
	await frames(SLOW_FRAMES if _slow else SETTLE_FRAMES)
	_slow = false


func frames(count: int) -> void:
	for _frame in count:
		await _tree.process_frame


func _first_scene() -> String:
	Doors.first_level = Setup.LEVELS[0]
	return Doors.MAIN if Doors.under_main else Doors.scene_of(Doors.first_level)


func _autosave(is_held: bool) -> void:
	var begun := []
	WSRF.operation_started.connect(begun.append, CONNECT_ONE_SHOT)
	if is_held:
		WSRF.hold_saves("cutscene")
	ProjectSettings.set_setting("wsrf/save/autosave_seconds", 0.05)
	for _frame in 10:
		if begun.is_empty():
			await frames(1)
	ProjectSettings.set_setting("wsrf/save/autosave_seconds", 0.0)
	if begun.is_empty() != is_held:
		push_error("The timer has saved %d times." % begun.size())
	WSRF.release_saves("cutscene")
	while begun.is_empty():
		await frames(1)
	_tickets.append(begun[0])


func _go(level: String, stand: String) -> void:
	await _finish(WSRF.go_to_generated(Doors.scene_of(level), _setup.parameters_of(level), stand))
	world_ids[level] = WSRF.get_current_world_id()


## Nothing that is done in the twin may show in the level itself.
func _stray() -> void:
	var level: String = Doors.level().get_meta("place")
	var y: float = _player().position.y
	var stand: String = Setup.STANDS.keys().filter(func(it): return Setup.STANDS[it].y == y)[0]
	await _finish(WSRF.go_to_generated(Doors.scene_of(_setup.generated), {seed = -1}, "between"))
	await settle()
	for sight: Dictionary in _judge.sights():
		if sight.word == "enemy":
			sight.node.kill()
	_tickets.append(WSRF.forget_world(WSRF.get_current_world_id()))
	await _go(level, stand)


func _recover() -> void:
	var stand = _player().global_position
	# 3D physics does not notice a new layer of an area that stays in its place.
	_player().position.x += 5
	await frames(2)
	_player().global_position = _judge.drops()[0].owner.global_position
	_player().get_node("Reach").get_child(0).disabled = false
	await frames(SETTLE_FRAMES)
	_player().get_node("Reach").get_child(0).disabled = true
	_player().global_position = stand


func _move(step: Step) -> void:
	_slow = _slow or "slow" in Kinds.of(step.thing)
	for sight: Dictionary in _judge.sights():
		if sight.thing == step.thing and sight.word.begins_with(step.arguments[0]):
			sight.node.call(step.verb)
			return
	push_error("%s has no %s." % [step.thing, step.arguments[0]])


func _finish(ticket: WSRFTicket) -> void:
	while ticket.result == null:
		await _wait_for_threads()
	var result := ticket.result
	if not result.ok:
		push_error("The %s ended with %s: %s" % [result.kind, result.code, result.message])


## Frames are not held to real time, so without a pause hundreds would pass during one write.
func _wait_for_threads() -> void:
	OS.delay_usec(500)
	await _tree.process_frame


func _has_streamed(cell: WSRFStreamCell) -> bool:
	if _player() == null:
		return true
	var distance: float = _player().global_position.distance_to(cell.get_parent().global_position)
	return (distance < cell.load_distance) == (cell.get_room() != null)


func _player() -> Node:
	return _tree.get_first_node_in_group("player")


func _place(place: String) -> Node:
	if "." not in place:
		return Doors.level()
	return Doors.level().get_node(place.get_slice(".", 1) + "/Cell").get_room()

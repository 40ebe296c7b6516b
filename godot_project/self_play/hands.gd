extends Node
## Plays through the input actions and buttons that a person uses, and checks what follows.

signal never

## A wait fails after this many frames and as many milliseconds: threads take real time.
const PATIENCE := 20_000

var player: Node:
	get:
		return get_tree().get_first_node_in_group("player")

## The deaths that were awaited or loaded. One more means that the player is dying.
var _deaths := 0


## Says what happened, or ends the game with a failure.
func check(holds: bool, step: String) -> void:
	print("  ok      " if holds else "  FAILED  ", step)
	if not holds:
		get_tree().quit(1)
		await never


func find(path: String) -> Node:
	var level := get_tree().current_scene
	return level.get_node_or_null(path) if level else null


func is_in(level: String) -> bool:
	return get_tree().current_scene != null and get_tree().current_scene.name == level


func stands_on(marker: String) -> bool:
	var gap: Variant = player.get("global_position") - find(marker).get("global_position")
	return gap.length() < (0.3 if player is Node3D else 4.0)


func state_of(actor: String) -> int:
	return WSRF.get_site_state(find(actor))


func until(condition: Callable, purpose: String) -> void:
	var frames := 0
	var deadline := Time.get_ticks_msec() + PATIENCE
	while not condition.call():
		frames += 1
		if frames > PATIENCE and Time.get_ticks_msec() > deadline:
			await check(false, "gave up waiting for " + purpose)
		await get_tree().process_frame


## Waits for WSRF, its fade and its menu.
func settle() -> void:
	await get_tree().create_timer(0.2).timeout
	await until(func() -> bool: return not WSRF.is_busy(), "WSRF to finish")
	await get_tree().create_timer(0.7).timeout


func tap(action: String) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await get_tree().process_frame
		await get_tree().process_frame


func choose(label: String) -> void:
	await until(func() -> bool: return _button(label) != null, "the button " + label)
	_button(label).grab_focus()
	await tap("ui_accept")
	await settle()
	_deaths = WSRF.deaths


func interact() -> void:
	await settle()
	await tap("interact")
	await settle()


func travel_to(site: String) -> void:
	await interact()
	await choose("Fast Travel")
	await choose(site)


## Walks through points on the ground, and stops early if the player dies or leaves the level.
func walk(points: Array[Vector2]) -> void:
	var walker := player.get_instance_id()
	for point: Vector2 in points:
		await until(_step_to.bind(point, walker), "the player to reach %s" % point)
	_steer(Vector2.ZERO)


func kill(path: String) -> void:
	while find(path) and find(path).can_process() and player.get("health") > 0:
		var enemy: Node3D = find(path)
		var offset: Vector3 = enemy.global_position - player.get("global_position")
		_steer(Vector2(offset.x, offset.z) if offset.length() > 1.8 else Vector2.ZERO)
		await tap("drink" if player.get("health") <= 2 and player.get("flasks") > 0 else "attack")
	_steer(Vector2.ZERO)


func is_dying() -> bool:
	return WSRF.deaths > _deaths


func await_respawn() -> void:
	await until(is_dying, "the player to die")
	await WSRF.player_settled
	_deaths = WSRF.deaths
	await settle()


func _step_to(point: Vector2, walker: int) -> bool:
	if player == null or player.get_instance_id() != walker or WSRF.is_busy() or is_dying():
		return true
	var here: Variant = player.get("global_position")
	var offset := point - Vector2(here.x, here.z if here is Vector3 else point.y)
	_steer(offset)
	return offset.length() < (0.3 if here is Vector3 else 6.0)


func _steer(direction: Vector2) -> void:
	var unit := direction.normalized()
	var strengths := {"right": unit.x, "left": -unit.x, "down": unit.y, "up": -unit.y}
	for action: String in strengths:
		if strengths[action] > 0:
			Input.action_press(action, strengths[action])
		else:
			Input.action_release(action)


func _button(label: String) -> Button:
	for button: Button in get_tree().root.find_children("*", "Button", true, false):
		var parts: Array[Node] = button.find_children("*", "Label", true, false)
		parts.append(button)
		var fits := parts.any(func(part: Node) -> bool: return part.get("text") == label)
		if fits and button.is_visible_in_tree() and not button.disabled:
			return button
	return null

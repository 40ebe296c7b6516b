extends "part.gd"
## Plays the level without the loop, to learn what the game does by itself.

const Returns := preload("returns.gd")

## How often the untouched level is loaded from a save, to see what it rolls.
const RELOADS := 5
## How long a touch may take to end the level.
const EXIT_SECONDS := 2.0

var _before_touch: Dictionary


func _play() -> bool:
	_reporter.say("opening the level", 0.0, true)
	if not await _find_entrance():
		return _give_up("it did not open. Run it by itself to see why.")
	if WSRF.get_player() == null:
		var message := "No player came, so no death and no touch was tried. Mark the player, or "
		_reporter.find("not_played", message + "name its scene in wsrf/player/scene.")
	_reporter.say("watching a fresh level", 0.1)
	var level := _stage.level()
	var portraits := await _watch(FRESH)
	if not is_instance_valid(level) or _stage.deaths:
		return _give_up("it ends, or its player dies, within seconds of its start.")
	_fresh.add_run(portraits)
	_reporter.say("trying the controls", 0.25)
	_notes.controls = await Controls.answers(_stage, Controls.candidates())
	if not await _reopen(0.35):
		return false
	_fresh.add_run(await _watch(FRESH))
	await _look_for_rolls()
	return await _try_disturbing()


## Finds the scene by way of which the level comes with a player.
func _find_entrance() -> bool:
	var level: String = _reporter.job.level
	var is_open := false
	var tried := [""]
	for entrance: String in [_reporter.job.host, level, Stage.first_scene()]:
		if entrance in tried:
			continue
		tried.append(entrance)
		_notes.entrance = entrance
		is_open = await _stage.open(entrance)
		if is_open and WSRF.get_player():
			return true
	if _notes.entrance != level:
		_notes.entrance = level
		is_open = await _stage.open(level)
	return is_open


func _reopen(progress := -1.0) -> bool:
	_reporter.say("opening the level again", progress, true)
	await _stage.until(func() -> bool: return not WSRF.is_busy(), Stage.OPERATION_SECONDS)
	return await _stage.open(_notes.entrance) or _give_up("it did not open a second time.")


func _look_for_rolls() -> void:
	var returns := Returns.new(_census, _fresh, _wording)
	if not returns.has_persistent_actors():
		return
	_reporter.say("loading an untouched level", 0.5, true)
	var saved := _look()
	_errors.during = "a load"
	var loads: Array[Dictionary] = []
	var is_saved := await _succeeds(WSRF.quick_save(SLOT))
	for _load in RELOADS if is_saved else 0:
		if not await _succeeds(WSRF.continue_game(SLOT)):
			break
		var portraits := await _watch([0.5, 0.7])
		returns.add_load(portraits)
		loads.append(portraits[-1])
	_errors.during = ""
	returns.judge_rolls(saved, loads)


## Learns which things end the level or the player, so that the loop can leave them out.
func _try_disturbing() -> bool:
	if not await _reopen(0.6):
		return false
	_notes.gains = {}
	_disturber.on_touch = _note_gains
	if await _lasts([]):
		return true
	if not await _reopen(0.8):
		return false
	for kind in _disturber.targets():
		while _disturber.spared.get(kind, 0) < 2 and not await _lasts([kind]):
			_disturber.spared[kind] = _disturber.spared.get(kind, 0) + 1
			if not await _reopen():
				return false
	return true


## Whether the level and the player outlast two turns of disturbing.
func _lasts(kinds: Array) -> bool:
	var id := _stage.level().get_instance_id()
	var deaths := _stage.deaths
	if not (await _disturber.disturb(0, kinds) and await _disturber.disturb(1, kinds)):
		return false
	await _stage.seconds(EXIT_SECONDS)
	var is_same_level := _stage.level() != null and _stage.level().get_instance_id() == id
	return is_same_level and _stage.deaths == deaths and not _stage.tree.paused


## Notes the player's values that change with the touch of an actor that is remembered.
func _note_gains(actor_id: String) -> void:
	var now := Portrait.take(_census, Census.PLAYER)
	for key: String in now if actor_id else {}:
		for property in Portrait.differences(_before_touch.get(key, now[key]), now[key]):
			_notes.gains[[key, property]] = "#" + actor_id
	_before_touch = now

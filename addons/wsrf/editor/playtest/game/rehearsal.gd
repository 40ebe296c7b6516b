extends "part.gd"
## Plays the level without the loop, to learn what the game does by itself.

const Nodes := preload("../../nodes.gd")
const Patterns := preload("../../setup/patterns.gd")
const Managers := preload("managers.gd")
const Means := preload("means.gd")
const Returns := preload("returns.gd")

## How often the untouched level is loaded from a save, to see what it rolls.
const RELOADS := 5
## How long a touch may take to end the level.
const EXIT_SECONDS := 2.0

var _before_touch: Dictionary
var _is_manager_suspected := false


func _play() -> bool:
	_reporter.say("opening the level", 0.0, true)
	if not await _find_entrance():
		return _give_up("it did not open. Run it by itself to see why.")
	_stage.descend()
	_notes.level = _reporter.job.level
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
	var holders := Managers.holders_of(WSRF.get_player())
	# Such a game counts on its first level for as long as it runs, so that is never opened anew.
	_notes.stays = (
		holders and _reporter.job.loads_in_place and not WSRF.bridge and not Managers.remedy()
	)
	if _notes.stays:
		_notes.gains = {}
		return true
	if holders:
		var suspect := _suspect_manager.bind(WSRF.get_player().get_instance_id(), holders[0])
		_stage.level_entered.connect(suspect, CONNECT_ONE_SHOT)
	# What the old level prints as it leaves, it would print at the game's own doors too.
	_stage.level_entered.connect(_errors.set.bind("during", "a new game"), CONNECT_ONE_SHOT)
	if not await _reopen(0.35):
		return false
	_fresh.add_run(await _watch(FRESH))
	_errors.during = ""
	if _is_manager_suspected and Managers.holders_of(WSRF.get_player()):
		_reporter.withdraw("script_error")
	elif _is_manager_suspected:
		# The errors that follow from this fault would only hide it.
		_errors.take_new()
		return false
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


## The new level may crash on the freed player, so this is told before it is known for sure.
func _suspect_manager(player_id: int, holder: String) -> void:
	var player := instance_from_id(player_id) as Node
	if player and not player.is_queued_for_deletion():
		return
	_is_manager_suspected = true
	var message := "When WSRF changes the level, the player is freed with the old one, and %s "
	message += "still holds it. Have a bridge's _change_world call the game's own scene manager."
	var details := {origin = holder, remedy = Managers.remedy()}
	_reporter.find("script_error", message % holder, details)


func _look_for_rolls() -> void:
	var returns := Returns.new(_census, _fresh, _wording)
	if not returns.suspects_rolls(Patterns.matches(Census.CHANCE, Nodes.source_of(_stage.level()))):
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
	var kinds := _disturber.targets().keys()
	while kinds and not await _lasts(kinds):
		# The shortest list that fails ends with the kind at fault, even if it takes several.
		var most := kinds.size()
		var least := 1
		while least < most:
			var middle := (least + most) >> 1
			if not await _reopen():
				return false
			if await _lasts(kinds.slice(0, middle)):
				least = middle + 1
			else:
				most = middle
		var kind: String = kinds[most - 1]
		_disturber.spared[kind] = _disturber.spared.get(kind, 0) + 1
		if _disturber.spared[kind] == Disturber.WHOLLY:
			kinds.erase(kind)
		if not await _reopen():
			return false
	# What the player has got stays, and what only told where it stood does not.
	var now := Portrait.take(_census, Census.PLAYER)
	for pair: Array in _notes.gains.keys():
		if pair[1] not in _fresh.changes(pair[0], now):
			_notes.gains.erase(pair)
	# The errors of a blow that Playtest deals badly are none of the loop's.
	var player := WSRF.get_player()
	var hurts := Means.methods(player, Means.HURTS) if player else ([] as Array[Dictionary])
	hurts.any(Means.invoke.bind(1.0))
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

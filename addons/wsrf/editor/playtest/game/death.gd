extends RefCounted
## Lets the player die as it does in the game, and finds out whether it can play on afterwards.

const Nodes := preload("../../nodes.gd")
const Census := preload("census.gd")
const Controls := preload("controls.gd")
const Disturber := preload("disturber.gd")
const Fresh := preload("fresh.gd")
const Means := preload("means.gd")
const Stage := preload("stage.gd")
const Wording := preload("wording.gd")

## How long a game may take to report a death, in seconds of play.
const DYING_SECONDS := 10.0
## A player answers as a fresh one does if it moves at least this share of the way.
const SHARE := 0.25

var _stage: Stage
var _disturber: Disturber
var _wording: Wording
## How far each input moves a fresh player, for those that do.
var _answers: Dictionary = {}
var _deaths := 0
var _level_id := 0
var _result: WSRFResult


func _init(stage: Stage, disturber: Disturber, wording: Wording, answers: Dictionary) -> void:
	_stage = stage
	_disturber = disturber
	_wording = wording
	WSRF.respawn_completed.connect(_on_respawn_completed)
	var least := 2.0 if WSRF.get_player() is Node2D else 0.05
	var inputs := answers.keys()
	inputs.sort_custom(func(a: Variant, b: Variant) -> bool: return answers[a] > answers[b])
	for input: Variant in inputs.slice(0, 4):
		if answers[input] > least:
			_answers[input] = answers[input]


## Returns once the player is back. False if the level can't be played on.
func die(prefers_hazard: bool) -> bool:
	_deaths = _stage.deaths
	_level_id = _stage.level().get_instance_id()
	_stage.protects_player = false
	_result = null
	for means: Callable in [_fall, _bleed] if prefers_hazard else [_bleed, _fall]:
		if not _is_over():
			await means.call()
	if _stage.deaths == _deaths and not _is_level_kept():
		var message := "At the player's death the game changed the scene itself, so nothing was "
		message += "reset. Call WSRF.report_death() in the place of that line."
		_wording.find("differs_after_reset", Census.PLAYER, message)
		await _stage.seconds(1.0)
		if _stage.level() == null:
			return false
	if _stage.deaths == _deaths and WSRF.get_player() and Means.is_spent(WSRF.get_player()):
		_tell_of_no_report()
	if _stage.deaths == _deaths and not WSRF.report_death().accepted:
		return false
	var is_back := func() -> bool: return _result != null
	await _stage.until(is_back, Stage.OPERATION_SECONDS)
	_stage.protects_player = true
	_deaths = _stage.deaths
	if _result == null or not _result.ok:
		var message := "The player did not respawn within %d seconds." % Stage.OPERATION_SECONDS
		if _result:
			message = "The respawn ended with %s. %s" % [_result.code, _result.message]
		_wording.find("player_stuck", Census.PLAYER, message.strip_edges())
		return false
	return _stage.level() != null


## Call it some seconds after the respawn. False if the level can't be played on.
func judge(fresh: Fresh, portrait: Dictionary) -> bool:
	var fault := ""
	if _stage.level() == null:
		fault = "the game left the level"
	elif WSRF.get_player() == null:
		fault = "there is no player"
	elif _stage.deaths > _deaths:
		fault = "the player died again by itself"
	else:
		fault = await _try_controls()
	if fault:
		var message := "After a respawn %s. %s" % [fault, _cause(fresh, portrait)]
		_wording.find("player_stuck", Census.PLAYER, message)
	_stage.tree.paused = false
	Engine.time_scale = 1.0
	return _stage.level() != null and WSRF.get_player() != null and _stage.deaths == _deaths


func _try_controls() -> String:
	var now := await Controls.answers(_stage, _answers.keys())
	var is_weak := func(input: Variant) -> bool:
		return now.get(input, 0.0) < _answers[input] * SHARE
	if _answers and _answers.keys().all(is_weak):
		var names := ", ".join(_answers.keys().map(Controls.name_of))
		return "the player does not answer to %s, as a fresh one does" % names
	return "the game runs at another speed" if Engine.time_scale != 1.0 else ""


func _cause(fresh: Fresh, portrait: Dictionary) -> String:
	if _stage.tree.paused:
		return "The tree is still paused."
	if Engine.time_scale != 1.0:
		return "Engine.time_scale is still %s." % Engine.time_scale
	var lines := _wording.player_changes(fresh, portrait)
	if lines:
		return "Unlike at the start, %s. Undo that in a handler of WSRF.player_settled." % lines
	return "Look for what its death changes outside it, and undo that at WSRF.player_settled."


func _tell_of_no_report() -> void:
	var player := WSRF.get_player()
	var health: String = Means.health_of(player).keys()[0]
	var part := player.get_node(health.get_slice(":", 0)) if ":" in health else player
	var test := Nodes.member_expression(player, part, health.split(":")[-1]) + " <= 0"
	var message := "The player's %s ran out, but no death was reported, so it never respawns. "
	message += "Set dies_when, or call WSRF.report_death()."
	var remedy := {label = "Use " + test, values = {dies_when = test}}
	_wording.find("player_stuck", Census.PLAYER, message % health, remedy)


func _is_level_kept() -> bool:
	return _stage.level() != null and _stage.level().get_instance_id() == _level_id


func _is_over() -> bool:
	var is_reported := _stage.deaths > _deaths
	return is_reported or not _is_level_kept()


func _bleed() -> void:
	for _blow in 2 * Disturber.MOST_BLOWS:
		var player := WSRF.get_player()
		if _is_over() or player == null or Means.is_spent(player):
			break
		var health := Means.health_of(player)
		var hurts := func(method: Dictionary) -> bool:
			return Means.invoke(method, health.values().max() if health else 1000.0)
		if not Means.methods(player, Means.HURTS).any(hurts):
			break
		await _stage.until(_is_over, Disturber.BLOW_SECONDS)
	var player := WSRF.get_player()
	if _is_over():
		return
	var kills := func(method: Dictionary) -> bool: return Means.invoke(method, 1.0)
	if player == null or Means.is_spent(player) or Means.methods(player, Means.KILLS).any(kills):
		await _stage.until(_is_over, DYING_SECONDS)


func _fall() -> void:
	var is_deadly := func(child: Node) -> bool:
		return child is WSRFHazard and child.effect == WSRFHazard.EFFECT_DEATH
	var player := WSRF.get_player()
	if player == null or Means.is_spent(player):
		return
	for area in Nodes.find_all(_stage.level(), "Area2D" if player is Node2D else "Area3D"):
		if player.is_ancestor_of(area):
			continue
		if area.get_children().any(is_deadly) or Means.area_leads_to(area, Means.DEADLY):
			await _disturber.touch(area)
			await _stage.until(_is_over, DYING_SECONDS / 2.0)
			return


func _on_respawn_completed(result: WSRFResult) -> void:
	_result = result

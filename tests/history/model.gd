extends RefCounted
## What the player has done. It knows nothing of nodes or of WSRF.
##
## Each thing has a list of the states that it may be in, and so has the player. A list is longer
## than one only where a step fell in the middle of another. The judge then narrows it.

const Kinds := preload("kinds.gd")
const Setup := preload("setup.gd")
const Step := preload("step.gd")
const HELD := "crate@hands:0"
## All that has to be handed to the next process.
const FIELDS := ["now", "saved", "updated"]

## All that a save holds. `world` is what a roll back replaces, with `moment`.
var now := _new_game()
var saved := {}
var updated := false

var _setup: Setup
var _things := []
## Whether a save is under way, which may be captured before or after each further step.
var _saving := false
## Where the player was since the game last settled. A save between two levels may hold any of it.
var _came_from := []
## Whether the player has perished since the game last settled, and may not be back yet.
var _dying := false


func _init(setup: Setup) -> void:
	_setup = setup


func level() -> String:
	return now.player[0].get_slice(" ", 0)


func stand() -> String:
	return now.player[0].get_slice(" ", 1)


func parameters() -> Dictionary:
	return _setup.parameters_of(level())


func loaded_places() -> Array:
	return Setup.places(level(), stand())


func things() -> Array:
	if _things.is_empty():
		for level_name: String in Setup.LEVELS:
			for place: String in Setup.places(level_name):
				for kind: String in _setup.kinds_in(place, updated):
					_things.append("%s/%s" % [place, kind])
	return _things


func states(thing: String, world: Dictionary = now.world) -> Array:
	if thing in world.things:
		return world.things[thing]
	var at_home := "crate@%s:%d" % [thing.get_slice("/", 0), Kinds.column("crate")]
	return [Kinds.of(thing).get("start", at_home)]


## The place of a thing in that state. Only a crate's state names one.
static func place_of(thing: String, state: String) -> String:
	return state.get_slice("@", 1).get_slice(":", 0) if "@" in state else thing.get_slice("/", 0)


## The crate in the player's hands, or "".
func held(world: Dictionary = now.world) -> String:
	var crate = world.things.find_key([HELD])
	return crate if crate else ""


func apply(step: Step) -> void:
	if step.verb in ["leave", "walk"]:
		_came_from = _union(_came_from, now.player)
	if step.thing:
		_move(step)
	else:
		_play(step)
	if _saving:
		_widen_save()
	_forget(now.world, loaded_places())
	if not step.haste:
		_saving = false
		_dying = false
		_came_from = []


func _play(step: Step) -> void:
	match step.verb:
		"put":
			now.world.things[held()] = ["crate@%s:%s" % step.arguments]
		"walk":
			now.player = ["%s %s" % [level(), step.arguments[0]]]
		"leave":
			_forget(now.world)
			if not _dying:
				_arrive(step.arguments[1])
		"go":
			if step.arguments[0] != level():
				_forget(now.world)
			now.player = [" ".join(step.arguments)]
		"stray":
			_forget(now.world)
		"forget":
			_forget_world(step.arguments[0])
		"rest":
			_reset(level())
			_set_checkpoint("%s %s" % [level(), step.arguments[0]])
		"travel":
			_arrive(step.arguments[0])
			_set_checkpoint(" ".join(step.arguments))
		"die":
			# A roll back leaves the dropped numbers as they are, since the drop stays too.
			var carried: int = now.world.souls
			_die()
			now.world.souls = carried
		"perish":
			now.drop = {level = level(), souls = now.world.souls} if now.world.souls else {}
			now.deaths += 1
			_die()
			now.world.souls = 0
			_dying = true
		"earn":
			now.world.souls += int(step.arguments[0])
		"recover":
			now.world.souls += now.drop.souls
			now.drop = {}
		"save":
			_save()
			saved.player = _union(now.player, _came_from)
			_saving = true
		"autosave":
			_save()
		"load", "title", "quit", "update", "continue", "end":
			if "save" in step.arguments or step.text == "end":
				_save()
			updated = updated or step.verb == "update"
			_load()
		"new_game", "start":
			now = _new_game()
		"next_cycle":
			var kept := {cycle = now.cycle + 1, lit = now.lit if "lit" in step.arguments else []}
			var souls: int = now.world.souls
			now = _new_game().merged(kept.merged({deaths = now.deaths}), true)
			now.world.souls = souls


func _move(step: Step) -> void:
	var before: String = states(step.thing)[0]
	if step.verb == "lift":
		now.world.lifted_from = before
		now.world.things[step.thing] = [HELD]
		return
	var rules := Kinds.of(step.thing)
	var after: String = rules.moves["%s %s" % [step.verb, step.arguments[0]]][before]
	now.world.things[step.thing] = [before, after] if step.haste and "slow" in rules else [after]


func _forget_world(level_name: String) -> void:
	if now.drop.get("level") == level_name:
		now.drop = {}
	for thing: String in now.world.things.keys():
		if thing.begins_with(level_name):
			now.world.things.erase(thing)
	now.lit = now.lit.filter(func(site): return not site.begins_with(level_name))
	if now.checkpoint.begins_with(level_name):
		now.checkpoint = ""


func _arrive(level_name: String) -> void:
	now.player = [level_name + " start"]


func _set_checkpoint(site: String) -> void:
	now.checkpoint = site
	now.lit = _union(now.lit, [site])
	now.moment = _remembered()
	_save()


func _die() -> void:
	_arrive(now.checkpoint.get_slice(" ", 0) if now.checkpoint else level())
	if now.checkpoint.ends_with("flag"):
		now.world = now.moment.duplicate(true)
	else:
		_reset(level() if now.checkpoint else Setup.LEVELS[0])


## The sites of the first level reset every level, and the others their own.
func _reset(site_level: String) -> void:
	for thing: String in now.world.things:
		if site_level == Setup.LEVELS[0] or thing.begins_with(site_level):
			_change(now.world, thing, "reset")


func _save() -> void:
	saved = now.duplicate(true)
	saved.world = _remembered()


func _widen_save() -> void:
	var later := _remembered()
	for thing: String in later.things.merged(saved.world.things):
		saved.world.things[thing] = _union(states(thing, saved.world), states(thing, later))
	saved.player = _union(saved.player, now.player)


func _load() -> void:
	now = saved.duplicate(true)
	if now.checkpoint and not _setup.resumes_in_place:
		_arrive(now.checkpoint.get_slice(" ", 0))


## The world as it would come back. A crate that is held may also be where it last lay.
func _remembered() -> Dictionary:
	var world: Dictionary = now.world.duplicate(true)
	_forget(world)
	if held():
		world.things[held()] = [HELD, world.lifted_from]
	return world


func _forget(world: Dictionary, kept_places := []) -> void:
	for thing: String in world.things:
		if thing.get_slice("/", 0) not in kept_places:
			_change(world, thing, "unload")


static func _change(world: Dictionary, thing: String, event: String) -> void:
	var changes: Dictionary = Kinds.of(thing).get(event, {})
	if changes:
		world.things[thing] = _union([], world.things[thing].map(func(s): return changes.get(s, s)))


static func _union(first: Array, second: Array) -> Array:
	var all := first.duplicate()
	for item in second:
		if item not in all:
			all.append(item)
	return all


static func _new_game() -> Dictionary:
	var world := {things = {}, lifted_from = "", souls = 0}
	var sites := {checkpoint = "", lit = [], moment = {}, cycle = 0}
	return sites.merged({player = ["meadow start"], world = world, deaths = 0, drop = {}})

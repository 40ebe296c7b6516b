@tool
extends RefCounted
## What the player keeps, refills, drops and tells the HUD, and how it dies.

const Endings := preload("endings.gd")
const Game := preload("game.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposals := preload("../setup/proposals.gd")
const Source := preload("source.gd")
const Thing := preload("thing.gd")
const Vitals := preload("../setup/vitals.gd")

## The currencies that games of this kind leave where the player died.
const DROPPED := "^_?(current_|player_)?(souls?|runes|(blood_)?echoes|geo)(_count|_amount)?$"
const LEFT_CAMERA := "(?i)(?<![\\w.$%])(\\w*cam(?:era)?(?:_?[23]d)?)\\.reparent\\("
const SHOWS := "(?im)^\\s+(\\w*(?:hud|ui)\\w*)\\.((?:update|refresh|set)\\w*\\(([\\w, ]+)\\))"
const NUMBERS: PackedStringArray = ["int", "float", ""]

var _game: Game
var _thing: Thing
var _kept: PackedStringArray
var _refilled: PackedStringArray
var _dropped: PackedStringArray = []
var _told: PackedStringArray
var _death: String
var _facing: NodePath


## `actor` is the thing's stand-in.
func _init(game: Game, thing: Thing, actor: Node) -> void:
	_game = game
	_thing = thing
	var proposed := Proposals.for_role(actor, StateComponent.PRESET_PLAYER)
	_refilled = proposed.refilled_properties
	_told = proposed.after_restore
	_facing = proposed.facing_node
	_death = Endings.death_of(thing, actor)
	for path in Proposals.keepable(actor):
		if Patterns.matches(DROPPED, path.split(":")[-1]):
			_dropped.append(path)
		elif path in proposed.persistent_properties and _changes(path):
			_kept.append(path)
	_add_camera()
	_add_resources()
	_add_autoloads()
	_add_calls_of_a_hud()


## `reports_itself` is whether a line of the game reports the death, or is going to.
func values(reports_itself: bool) -> Dictionary:
	var all := {
		persistent_properties = _kept,
		refilled_properties = _refilled,
		dropped_properties = _dropped,
		after_restore = _told,
		facing_node = _facing,
		dies_when = "" if reports_itself else _death,
	}
	for property: String in all.keys():
		if all[property].is_empty():
			all.erase(property)
	return all


## A constant of the design, such as the points for a kill, is nothing that the player earns.
func _changes(path: String) -> bool:
	return _game.scenes.sources.is_written(path.split(":")[-1])


## A camera that a dying player leaves in the level would stay the current one.
func _add_camera() -> void:
	var source := _thing.root.source
	var camera := Patterns.group(LEFT_CAMERA, source.code) if source else ""
	if camera and camera in source.variables:
		_told.append(camera + ".make_current()")


## Stats and inventories often live in a resource that the player holds.
func _add_resources() -> void:
	var source := _thing.root.source
	for variable: String in source.variables if source else {}:
		var held: Source = _thing.root.resources.get(variable)
		held = held if held else _game.scenes.sources.named(source.type_of(variable))
		if held == null or held.native not in ["Resource", "RefCounted"]:
			continue
		_add_holder(held, variable + ":", variable + ".", variable + ".")
		for name in held.variables:
			if Proposals.is_wealth(name) and not Patterns.matches(DROPPED, name) and _changes(name):
				_kept.append("%s:%s" % [variable, name])


func _add_autoloads() -> void:
	for name in _game.uses.autoloads:
		var source := _game.script_of_autoload(name)
		var is_the_players := _thing.says("\\b%s\\b" % name) or name.containsn("player")
		if source and source != _thing.root.source and is_the_players:
			var path := "/root/%s:" % name
			_add_holder(source, path, path, 'get_node("/root/%s").' % name)
			_add_inventories(source, path)


## A HUD that is an autoload is called by its name, which an expression does not know.
func _add_calls_of_a_hud() -> void:
	var source := _thing.root.source
	var listed := Array(_kept + _refilled).map(Vitals.path_of)
	for found in Patterns.of(SHOWS).search_all(source.code if source else ""):
		var arguments := Array(found.get_string(3).replace(" ", "").split(","))
		var call := 'get_node("/root/%s").%s' % [found.get_string(1), found.get_string(2)]
		if found.get_string(1) in _game.uses.autoloads and call not in _told:
			if arguments.all(source.variables.keys().has) and arguments.any(listed.has):
				_told.append(call)


## Saving an autoload does not save a resource that it holds in a constant.
func _add_inventories(autoload: Source, path: String) -> void:
	for constant in autoload.constants:
		var type := Patterns.group("^\\s*:\\s*(\\w+)", autoload.constants[constant])
		var held := _game.scenes.sources.named(type)
		if held and held.native == "Resource" and Proposals.is_wealth(constant.to_lower()):
			for name in held.variables:
				if _changes(name) and held.type_of(name) in ["Array", "Dictionary"]:
					_kept.append("%s%s:%s" % [path, constant, name])


## The prefixes name a member of the holder in a path, in a refill's value and in an expression.
func _add_holder(source: Source, path: String, value: String, expression: String) -> void:
	var names := source.variables.keys() + source.constants.keys()
	for name in source.variables:
		if source.type_of(name) not in NUMBERS:
			continue
		if Patterns.matches(DROPPED, name):
			_dropped.append(path + name)
		var vital := Patterns.group(Vitals.VITAL, name.trim_prefix("player_"))
		if vital.is_empty():
			continue
		var maximum := Vitals.maximum_of(vital, names)
		var start := source.value_of(name)
		if maximum in source.variables:
			_refilled.append("%s%s = %s%s" % [path, name, value, maximum])
		elif maximum:
			_refilled.append("%s%s = %s%s" % [path, name, expression, maximum])
		elif start.is_valid_float() and start.to_float() > 0:
			_refilled.append("%s%s = %s" % [path, name, start])
		else:
			continue
		if _death.is_empty() and Patterns.matches(Patterns.HEALTH, vital):
			_death = "%s%s <= 0" % [expression, name]
		_tell(source, name, expression)


## A setter tells the HUD by itself. Without one, the signal must be emitted for it.
func _tell(source: Source, variable: String, expression: String) -> void:
	var emit := "(\\w+_(?:changed|updated))\\.emit\\((%s(?:,\\s*\\w+)*)\\)" % variable
	var found := Patterns.of(emit).search(source.code)
	if found == null or "set" in source.variables[variable]:
		return
	var arguments: PackedStringArray = ['"%s"' % found.get_string(1)]
	for argument in found.get_string(2).replace(" ", "").split(","):
		if argument not in source.variables and argument not in source.constants:
			return
		arguments.append(expression + argument)
	if found.get_string(1) in source.signals:
		_told.append("%semit_signal(%s)" % [expression, ", ".join(arguments)])

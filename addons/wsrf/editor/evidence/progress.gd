@tool
extends RefCounted
## Finds the autoloads that hold progress.

const Game := preload("game.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Proposals := preload("../setup/proposals.gd")
const Source := preload("source.gd")

const SETTING := "wsrf/save/autoloads"
const EARNED := (
	"(^|_)(health|hp|lives|hearts|mana|deaths|kills|quests?|flags|defeated|killed|opened|visited"
	+ "|completed|cleared|progress|skills|weapons|equipment|equipped|fruits?|diamonds?|runes|found"
	+ "|achievements|discovered|checkpoint|highscore|stats)($|_)|^can_(double_jump|dash|wall)"
)
## These say where the game is or how it is shown, which is no progress.
const NOT_EARNED := (
	"(^|_)(path|scene|node|volume|music|audio|sfx|sound|bus|loading|load|ui|label|bar|menu|file|dir"
	+ "|bind\\w*|input|log|transition|tilemap|bounds|display|pool)s?($|_)"
)
const SERVICE := (
	"(?i)audio|sound|music|sfx|setting|option|config|input|transition|loader|logger|debug|console"
	+ "|menu|hud|(?<![a-z])ui|network|lobby|scene|dialog"
)
const WRITE := "(?:\\[.*\\]|\\.\\w+)*(?:\\s*[-+*|]?=(?!=)|\\.(?:append|push_|erase|add))"
const STORE := "(^|_)(save|saved|persist\\w*|data|state|world)($|_)"
const START := "^_?(ready|init|enter_tree|load|read|parse|register)(_|$)"
const DATA: PackedStringArray = ["", "int", "float", "bool", "String", "Array", "Dictionary"]

var _game: Game
## The members that scripts write through a name, such as `Game.coins`.
var _written: Dictionary[String, bool] = {}


func _init(game: Game) -> void:
	_game = game


func add_script(source: Source) -> void:
	for found in Patterns.of("(\\w+\\.\\w+)" + WRITE).search_all(source.own_code):
		_written[found.get_string(1)] = true


## Null if the autoload holds no progress, or is saved already.
func proposal_for(name: String) -> Proposal:
	var file := _game.uses.autoloads[name]
	var source := _game.script_of_autoload(name)
	var root := _game.scenes.root_of(file)
	if source == null or file.begins_with("res://addons/"):
		return null
	if name in ProjectSettings.get_setting(SETTING) or _game.role_of(file) == "player":
		return null
	if root and root.is_marked():
		return null
	var earned: PackedStringArray = []
	var changed: PackedStringArray = []
	for variable in source.variables:
		var plain := variable.to_snake_case()
		if _is_data(source, variable) and not Patterns.matches(NOT_EARNED, plain):
			if _is_written(name, source, variable):
				var is_earned := Proposals.is_wealth(plain) or Patterns.matches(EARNED, plain)
				var is_store := (
					source.type_of(variable) not in ["", "int", "float", "bool", "String"]
				)
				if is_earned or (is_store and Patterns.matches(STORE, plain)):
					earned.append(variable)
				elif "%s.%s" % [name, variable] in _written:
					changed.append(variable)
	var is_service := (
		Patterns.matches(SERVICE, name) or (root and root.is_a("Control", "CanvasLayer"))
	)
	if earned.is_empty() and (changed.is_empty() or is_service):
		return null
	var only_a_place := Array(earned).all(func(it: String) -> bool: return it.containsn("level"))
	var sure := not is_service and not only_a_place
	var reason := "Play changes its %s." % ", ".join(earned if earned else changed)
	if source.says("FileAccess\\.WRITE|ResourceSaver|ConfigFile"):
		reason += " It also writes a file of its own."
	return Proposal.new(file, name, Proposal.AUTOLOAD, sure, reason)


func _is_data(source: Source, variable: String) -> bool:
	var type := source.type_of(variable)
	var held := _game.scenes.sources.named(type)
	if held:
		return held.native in ["Resource", "RefCounted", ""]
	return type in DATA or type.begins_with("Packed") and type.ends_with("Array")


## What an autoload only loads at its start, such as a table of items, is no progress.
func _is_written(name: String, source: Source, variable: String) -> bool:
	var write := "(?<!var )\\b" + variable + WRITE
	for function in source.functions:
		if (
			not Patterns.matches(START, function)
			and Patterns.matches(write, source.functions[function])
		):
			return true
	return "%s.%s" % [name, variable] in _written or "set(" in source.variables[variable]

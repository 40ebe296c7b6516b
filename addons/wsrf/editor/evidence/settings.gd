@tool
extends RefCounted
## The project settings that follow from how the game starts.

const Edits := preload("edits.gd")
const Game := preload("game.gd")
const Levels := preload("levels.gd")
const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")

const CONTINUE := "wsrf/game/continue_on_start"
const LOAD := "wsrf/save/load_on_start"
## A variable that gets nodes of the first scene once, as the game starts.
const HOLDS_NODES := "(?m)^@onready var .*(_in_group\\(|current_scene)"

var proposals: Array[Proposal] = []

var _game: Game
var _levels: Levels


func _init(game: Game, levels: Levels) -> void:
	_game = game
	_levels = levels
	var main := game.uses.main_scene
	var way := _way_into_play(main)
	var first := way[-1] if way else _first_level()
	if first.is_empty():
		return
	var why := "The game starts in it." if first == main else "The first scene that is played."
	_propose("wsrf/game/first_scene", first, not way.is_empty(), why)
	var menus := Array(way.slice(0, -1)).filter(_is_menu)
	if first != main and game.scenes.root_of(main):
		var title: String = menus[0] if menus else main
		why = "It comes before the first level."
		var row := _propose("wsrf/game/title_scene", title, _is_menu(title), why)
		row.edits = Edits.new(game).for_title(game.scenes.root_of(title).source)
	if not ProjectSettings.get_setting(LOAD) and not ProjectSettings.get_setting(CONTINUE):
		_propose_start(first == main)
	# A reported death needs no checkpoint.
	if game.project.calls_respawn():
		why = "Before the first site, a respawn returns the player to the level's start."
		_propose("wsrf/respawn/start_is_checkpoint", true, true, why)
	var events := WSRF.AUTOSAVE_CONSUMED | WSRF.AUTOSAVE_DOOR | WSRF.AUTOSAVE_DEATH
	_propose(
		"wsrf/save/autosave", events, true, "Saves after a boss, a pickup, a door and a death."
	)


func _propose_start(is_played_at_once: bool) -> void:
	var why := "The game would continue from its save as it starts, and skip its title screen."
	if not is_played_at_once:
		_propose(CONTINUE, true, false, why + " Or let a button call WSRF.continue_game().")
		return
	for name in _game.uses.autoloads:
		var source := _game.script_of_autoload(name)
		if source and source.says(HOLDS_NODES):
			why = "%s holds nodes of the first level, so the save is loaded into that very level."
			_propose(LOAD, true, true, why % name)
			return
	why = "The game has no title screen, so it continues from its save as it starts."
	_propose(CONTINUE, true, true, why)


## A setting that has a value is the designer's, and is not listed.
func _propose(setting: String, value: Variant, sure: bool, reason: String) -> Proposal:
	var proposal := Proposal.new("res://project.godot", setting, Proposal.SETTING, sure, reason)
	proposal.values = {setting: value}
	if not ProjectSettings.get_setting(setting):
		proposals.append(proposal)
	return proposal


## The shortest line of scenes from this one to one that is played. Empty if there is none.
func _way_into_play(start: String) -> PackedStringArray:
	var before: Dictionary[String, String] = {start: ""}
	var queue: Array[String] = [start]
	for scene in queue:
		if _levels.is_holder(scene) or _levels.is_level(scene):
			var way: PackedStringArray = []
			while scene:
				way.insert(0, scene)
				scene = before[scene]
			return way
		for next in _leads_of(scene):
			if next not in before:
				before[next] = scene
				queue.append(next)
	return []


## The scenes that a scene's files name, and then those of the autoloads that it calls.
func _leads_of(scene: String) -> Array[String]:
	var files: Dictionary[String, bool] = {scene: true}
	if _game.scenes.root_of(scene):
		_add_files(_game.scenes.root_of(scene), files)
	for file: String in files.keys():
		var source := _game.scenes.sources.at(file)
		for name: String in _game.uses.autoloads if source else {}:
			if source.says("\\b%s\\." % name) and _game.script_of_autoload(name):
				files[_game.uses.autoloads[name]] = true
				files[_game.script_of_autoload(name).path] = true
	var leads: Array[String] = []
	for file in files:
		leads.append_array(_game.uses.named_by(file))
	return leads


func _add_files(part: Part, files: Dictionary[String, bool]) -> void:
	if part.source:
		files[part.source.path] = true
	if part.instance_of:
		files[part.instance_of] = true
	for child: Part in part.children.values():
		_add_files(child, files)


func _first_level() -> String:
	var scenes := Array(_game.project.files(["tscn"]))
	scenes.sort_custom(func(a: String, b: String) -> bool: return a.naturalnocasecmp_to(b) < 0)
	var played := scenes.filter(_levels.is_holder) + scenes.filter(_levels.is_level)
	return played[0] if played else ""


func _is_menu(scene: String) -> bool:
	return (
		_has_button(_game.scenes.root_of(scene))
		or Patterns.matches("(?i)title|menu", scene.get_file())
	)


static func _has_button(part: Part) -> bool:
	return part != null and (part.is_a("BaseButton") or part.children.values().any(_has_button))

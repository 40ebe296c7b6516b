@tool
extends RefCounted
## Reads the project's files for Set Up Game, a little at a time. To cancel, stop calling `step`.

const Bosses := preload("bosses.gd")
const Cast := preload("cast.gd")
const ChildLoops := preload("child_loops.gd")
const DeathLines := preload("death_lines.gd")
const Edits := preload("edits.gd")
const Endings := preload("endings.gd")
const Game := preload("game.gd")
const Interaction := preload("../setup/interaction.gd")
const Levels := preload("levels.gd")
const PlayerValues := preload("player_values.gd")
const Progress := preload("progress.gd")
const Project := preload("../project.gd")
const Proposal := preload("proposal.gd")
const Settings := preload("settings.gd")
const SiteValues := preload("site_values.gd")
const StandIn := preload("stand_in.gd")

## Complete once `step` has returned false.
var proposals: Array[Proposal] = []
## The files that could not be read, each with the reason.
var unread: Dictionary[String, String] = {}
## The file that the last step was about.
var current := ""

var _steps: Array[Callable] = []
var _done := 0
var _game: Game
var _cast: Cast
var _levels: Levels
var _deaths: DeathLines
var _progress: Progress
var _stand_in: StandIn
## The proposals of the cast that still lack their values, by scene.
var _unfilled: Dictionary[String, Array] = {}


func _init(project := Project.new(false)) -> void:
	_game = Game.new(project)
	_cast = Cast.new(_game)
	_levels = Levels.new(_game, _cast)
	_deaths = DeathLines.new(_game, _levels.is_level)
	_progress = Progress.new(_game)
	_stand_in = StandIn.new(_game.scenes.sources)
	unread = _game.scenes.unread
	var scenes := project.files(["tscn"])
	_plan(_game.read, _game.files())
	_plan(_cast.add_scene, scenes)
	_plan(_read_code, ["res://project.godot"])
	_plan(_propose_for_scene, scenes)
	_plan(_propose_for_project, ["res://project.godot"])


## Does the work for one file. False once nothing is left.
func step() -> bool:
	if _done < _steps.size():
		current = _steps[_done].get_bound_arguments()[0]
		_steps[_done].call()
		_done += 1
	return _done < _steps.size()


## From 0 to 1.
func progress() -> float:
	return float(_done) / _steps.size() if _steps else 1.0


## Does all the steps that are left.
func finish() -> Array[Proposal]:
	while step():
		pass
	return proposals


func _plan(work: Callable, files: PackedStringArray) -> void:
	for file in files:
		_steps.append(work.bind(file))


func _read_code(_file: String) -> void:
	for source in _game.scenes.sources.all:
		_deaths.add_script(source)
		_progress.add_script(source)
	_cast.settle_players()
	Bosses.promote(_cast.found, _game.uses)
	for proposal in _cast.found:
		_unfilled.get_or_add(proposal.scene, []).append(proposal)


func _propose_for_scene(scene: String) -> void:
	var level := _levels.proposal_for(scene)
	if level:
		ChildLoops.warn(level, _game.scenes.root_of(scene).source)
		_add(level)
	for proposal: Proposal in _unfilled.get(scene, []):
		_fill(proposal)
		ChildLoops.warn(proposal, _cast.found[proposal].thing.root.source)
		_add(proposal)


func _propose_for_project(_file: String) -> void:
	for name in _game.uses.autoloads:
		_add(_progress.proposal_for(name))
	# The reload in a site's own script is no death, and the site's row deals with it.
	var edited := {}
	for proposal in proposals:
		for edit in proposal.edits if proposal.role == Proposal.SITE else ([] as Array[Proposal]):
			edited[edit.scene] = true
	for line in _deaths.proposals:
		if line.sure or line.scene not in edited:
			_add(line)
	proposals.append_array(Settings.new(_game, _levels).proposals)


func _fill(proposal: Proposal) -> void:
	var verdict := _cast.found[proposal]
	var actor := _stand_in.build(verdict.thing)
	if proposal.role == Proposal.SITE:
		SiteValues.fill(proposal, verdict, Interaction.describe(actor, _game.project))
		proposal.edits = Edits.new(_game).for_site(verdict.thing.root.source)
	elif proposal.role == "player":
		var player := PlayerValues.new(_game, verdict.thing, actor)
		proposal.values = player.values(_deaths.is_death_reported)
	else:
		proposal.values = Endings.values_for(verdict.thing, actor, Proposal.PRESETS[proposal.role])
	if proposal.role == "enemy":
		proposal.edits = Edits.new(_game).for_enemy(verdict.thing.root.source)
	actor.free()


func _add(proposal: Proposal) -> void:
	if proposal:
		proposals.append(proposal)

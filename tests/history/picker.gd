extends RefCounted
## Picks each next step at random, among those that the model and the parts allow.

const Kinds := preload("kinds.gd")
const Model := preload("model.gd")
const Setup := preload("setup.gd")
const Step := preload("step.gd")

## How often each sort of step comes. A risky move is one on a thing of some part.
const WEIGHTS := {
	move = 50,
	risky_move = 50,
	lift = 8,
	put = 40,
	walk = 24,
	leave = 26,
	go = 12,
	stray = 2,
	forget = 3,
	detach = 4,
	toggle = 4,
	rest = 10,
	travel = 6,
	die = 12,
	perish = 12,
	earn = 14,
	recover = 14,
	save = 12,
	load = 10,
	title = 4,
	new_game = 1,
	start = 0.5,
	resume = 4,
	end = 3,
	next_cycle = 1,
	autosave = 4,
	quit = 1.5,
	update = 1,
}
const UPDATE_PARTS := ["painted_tile", "renamed_parent", "patched_ground"]
const HURRIED := ["move", "risky_move", "lift", "put", "walk", "leave", "save", "perish"]
const OF_SLOTS := ["start", "continue", "end"]
const SAVES_OR_LOADS := [
	"save",
	"load",
	"rest",
	"title",
	"new_game",
	"quit",
	"update",
	"start",
	"continue",
	"end",
	"next_cycle",
	"autosave"
]
## The steps that unload something with no chance for WSRF to wait.
const UNANNOUNCED := ["leave", "walk", "title", "quit", "update"]
const TRIES := 500

var _setup: Setup
var _model: Model
var _dice := RandomNumberGenerator.new()
## The steps since the game last settled.
var _hasty: Array[Step] = []


func _init(setup: Setup, model: Model) -> void:
	_setup = setup
	_model = model


func pick(step_number: int) -> Step:
	_dice.seed = hash([_setup.number, step_number])
	var step := Step.new("wait")
	for _try in TRIES:
		var rolled := _roll()
		if rolled and _can_follow(rolled) and _can_carry(rolled) and _is_on(rolled):
			step = rolled
			break
	if step.haste:
		_hasty.append(step)
	else:
		_hasty.clear()
	return step


func _roll() -> Step:
	var sort: String = WEIGHTS.keys()[_dice.rand_weighted(WEIGHTS.values())]
	# What cuts in on another step is mostly not a move.
	if _hasty and sort.ends_with("move") and _dice.randf() < 0.7:
		return null
	var texts := _texts(sort)
	if texts.is_empty():
		return null
	var text: String = texts[_dice.randi() % texts.size()]
	# Loot is left lying for a while, so that more can happen to it.
	if text.begins_with("take loot") and _dice.randf() < 0.8:
		return null
	var chance := 0.7 if sort == "risky_move" or text.begins_with("kill boss") else 0.35
	var hurries := sort in HURRIED and _hasty.size() < 3 and _dice.randf() < chance
	if hurries or text.begins_with("ride"):
		text += " " + (Step.SAME_FRAME if _dice.randf() < 0.6 else Step.SOON)
	return Step.new(text)


func _texts(sort: String) -> Array:
	var texts := [sort]
	var possible := true
	match sort:
		"move", "risky_move":
			texts = _moves(sort == "risky_move")
		"lift":
			texts = _within_reach().filter(func(thing): return thing.ends_with("/crate"))
			texts = texts.map(func(crate): return "lift crate " + crate)
			possible = not _model.held()
		"put":
			var column := _dice.randi_range(40, 60)
			texts = _model.loaded_places().map(func(place): return "put %s %d" % [place, column])
			possible = _model.held() != ""
		"walk":
			texts = Setup.STANDS.keys().map(func(stand): return "walk " + stand)
		"leave":
			texts = ["leave reload " + _model.level()]
			for way in ["change_scene", "swap", "replace"]:
				texts += Setup.LEVELS.map(func(level): return "leave %s %s" % [way, level])
			# The game itself can only restart a generated level, and not its main scene.
			if _setup.under_main or _model.level() != _setup.generated:
				texts = texts.filter(func(text): return text.get_slice(" ", 2) != _setup.generated)
		"go":
			var stand: String = Setup.STANDS.keys()[_dice.randi() % Setup.STANDS.size()]
			texts = Setup.LEVELS.map(func(level): return "go %s %s" % [level, stand])
		"stray":
			possible = _setup.generated != "" and not _model.held()
		"forget":
			# A roll back would put what the player took from that level back into the purse.
			var rolls_back: bool = _model.now.checkpoint.ends_with("flag")
			var levels := [_model.now.checkpoint.get_slice(" ", 0)] if rolls_back else Setup.LEVELS
			texts = levels.map(func(level): return "forget " + level)
			possible = not _model.held()
		"rest":
			texts = ["rest fire", "rest flag"]
		"travel":
			texts = _model.now.lit.filter(func(site): return site != _model.now.checkpoint)
			texts = texts.map(func(site): return "travel " + site)
		"die":
			possible = _model.now.checkpoint != ""
		"perish":
			# A player outside the levels starts wherever a load has put it.
			possible = not _model.held() and (_model.now.checkpoint or not _setup.under_main)
		"earn":
			texts = ["earn %d" % _dice.randi_range(1, 99)]
		"recover":
			possible = _model.now.drop.get("level") == _model.level() and _hasty.is_empty()
			possible = possible and not _model.held()
		"load":
			possible = not _model.saved.is_empty()
		"resume":
			texts = ["continue"] if _model.saved else []
		"end":
			texts = ["end"] + (["end held"] if _model.saved else [])
		"next_cycle":
			texts = ["next_cycle", "next_cycle lit"]
		"autosave":
			texts = ["autosave", "autosave held"]
		"title", "quit":
			texts = [sort + " save"] + ([sort] if _model.saved else [])
		"update":
			possible = _model.saved and not _model.updated and _setup.any_on(UPDATE_PARTS)
	return texts if possible else []


func _moves(risky: bool) -> Array:
	var texts := []
	for thing: String in _within_reach():
		var rules := Kinds.of(thing)
		for move: String in rules.get("moves", {}):
			if ("parts" in rules) == risky and _model.states(thing)[0] in rules.moves[move]:
				texts.append("%s %s" % [move, thing])
	return texts


## The things that are loaded, and at rest in a known state.
func _within_reach() -> Array:
	var places := _model.loaded_places()
	var found := []
	for thing: String in _model.things():
		var states := _model.states(thing)
		var is_busy := _hasty.any(func(step): return step.thing == thing)
		if states.size() == 1 and not is_busy and Model.place_of(thing, states[0]) in places:
			found.append(thing)
	return found


## Whether the step makes sense before the earlier ones have settled.
func _can_follow(step: Step) -> bool:
	for earlier in _hasty:
		var allowed := true
		match earlier.verb:
			"leave":
				allowed = step.verb in ["save", "load"] and not step.haste
			"walk":
				allowed = (
					step.verb in ["save", "load", "leave", "go", "die", "travel", "title", "quit"]
				)
			"save":
				allowed = step.thing != "" or step.verb in ["put", "walk", "leave", "go", "die"]
			"perish":
				allowed = step.verb in ["save", "leave", "quit", "end"] and not step.haste
				allowed = allowed or (step.verb == "load" and earlier.haste == Step.SAME_FRAME)
				allowed = allowed and (step.verb != "leave" or earlier.haste == Step.SAME_FRAME)
			"ride":
				allowed = not step.haste and _unloads_level(step)
		if not allowed:
			return false
	if step.verb == "leave" and step.haste:
		return not _follows("save")
	# A ride must be cut short by leaving, which is not always possible with a crate.
	return step.verb != "ride" or not _model.held()


func _unloads_level(step: Step) -> bool:
	if step.verb == "die":
		return not _model.now.checkpoint.begins_with(_model.level())
	return step.verb in ["leave", "title"]


## A player that is freed can't take a crate along, so the game has it put the crate down first.
func _can_carry(step: Step) -> bool:
	if not _model.held():
		return true
	if step.verb == "leave":
		return _setup.under_main and step.arguments[0] in ["swap", "replace"]
	if step.verb in ["die", "travel", "go"]:
		return _setup.under_main
	return step.text != "title save"


func _is_on(step: Step) -> bool:
	var holds := _model.held() != ""
	var here := _model.level()
	var lay_in := Model.place_of(_model.held(), _model.now.world.lifted_from)
	var leaves := step.verb == "leave"
	var drops := step.verb == "kill" and step.kind() in ["boss", "bag_boss"]
	var strays: bool = step.verb == "walk" or (step.verb == "put" and step.arguments[0] != lay_in)
	var lifts_in_save := step.verb == "lift" and _follows("save")
	var needs := {
		scene_tiles = step.verb == "toggle",
		slots = step.verb in OF_SLOTS,
		new_game_plus = step.verb == "next_cycle",
		autosave = step.verb == "autosave",
		go_to = step.verb == "go",
		forget_world = step.verb == "forget",
		reported_deaths = step.verb in ["perish", "earn"],
		drop_and_leave = drops and step.haste == Step.SAME_FRAME,
		restart_level = leaves and step.arguments in [["swap", here], ["replace", here]],
		between_scenes = leaves and step.haste != "",
		save_and_swap = leaves and step.arguments[0] in ["swap", "replace"] and _follows("save"),
		title_save = step.text == "title save",
		boss_await_left = step.verb in UNANNOUNCED and _follows("consumed_boss"),
		carry_to_rooms = holds and strays and lay_in in _model.loaded_places(),
		carry_to_levels = holds and step.verb in ["leave", "die", "travel", "go", "detach"],
		carry_in_saves = (holds and step.verb in SAVES_OR_LOADS) or lifts_in_save,
		eager_spawner = step.verb == "detach" and _follows("marked_spawner"),
	}
	return needs.keys().all(func(part): return not needs[part] or part in _setup.parts)


func _follows(verb_or_kind: String) -> bool:
	return _hasty.any(func(step): return verb_or_kind in [step.verb, step.kind()])

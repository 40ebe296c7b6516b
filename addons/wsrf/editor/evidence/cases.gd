@tool
extends RefCounted
## The case that a thing's habits make for each role: a weight, and the words for it.

const Habits := preload("habits.gd")
const Patterns := preload("../setup/patterns.gd")
const Thing := preload("thing.gd")
const Words := preload("words.gd")

## The habits say little, so that not even a name makes the role sure.
const WEAK := 3
## The habits allow the role, so a name can settle it.
const FITS := 10
## They are enough for an unticked proposal.
const LIKELY := 16
## They are enough for a ticked one.
const CLEAR := 22
## They rule the role out, whatever the name says.
const NEVER := -100
## A game may give these the player's own script.
const OTHERS := "(^|_)(enemy|npc|mob|boss|ai|bot|dummy|clone|block|box|crate)($|_|\\d)"

var weights: Dictionary[String, int] = {}
var reasons: Dictionary[String, String] = {}

var _thing: Thing
var _it: Habits


func _init(thing: Thing, habits: Habits) -> void:
	_thing = thing
	_it = habits
	_player()
	_site()
	_enemy()
	_runtime_actor()
	_pickup()
	_shortcut()
	_breakable()
	_trap()
	_no_role()


## The first case that holds for a role is the one that counts.
func _case(role: String, weight: int, holds: bool, reason := "") -> void:
	if holds and role not in weights:
		weights[role] = weight
		reasons[role] = reason


func _player() -> void:
	var role := "player"
	var is_body := _it.is_character or _it.is_loose
	var group := str(ProjectSettings.get_setting("wsrf/player/group")).to_lower()
	var is_grouped := group in " ".join(_thing.root.groups).to_lower().split(" ")
	var walks := _it.steers and _it.moves
	_case(role, NEVER, _thing.root.is_a("Camera", "SpringArm3D", "StaticBody"))
	_case(role, NEVER, Patterns.matches(OTHERS, _thing.root.name.to_snake_case()))
	_case(role, CLEAR + FITS, is_body and is_grouped, 'It is a body in the group "%s"' % group)
	_case(role, CLEAR + 6, _it.is_character and walks, "It is a body that input moves")
	_case(role, CLEAR, is_body and _it.steers, "It is a body that input moves")
	_case(role, LIKELY, walks and _thing.root.is_a("Area"), "Input moves it")
	_case(role, FITS, walks and _thing.root_says(Habits.STEERS), "Input moves it")
	_case(role, FITS, _it.is_character, "It is a character body")
	_case(role, NEVER, true)


func _site() -> void:
	var role := "site"
	var is_met := _it.is_touched or _it.is_used
	# A bonfire of the game's own may reload the scene, which is no harm.
	var harms := _it.harms and not _it.is_used
	var is_still := not (_it.is_mortal or harms or _it.leads_away or _it.is_character)
	var is_site := is_met and is_still and not _it.frees_itself
	_case(role, CLEAR, is_site and _it.sets_respawn, "It sets where the player comes back")
	_case(role, LIKELY, is_site and _it.saves and not _it.opens, "The player saves the game at it")
	_case(role, FITS, is_met and (_it.sets_respawn or _it.saves), "It saves the player's place")
	var is_usable := is_met and is_still
	_case(role, FITS, is_usable, "The player touches or uses it")


func _enemy() -> void:
	var role := "enemy"
	var acts := _it.hunts or _it.moves
	var is_shot := _thing.spawner != "" and not _thing.is_placed and not _it.has_health
	var fights := _it.is_mortal and not (is_shot and (_it.expires or not _it.is_character))
	fights = fights and not _it.steers
	_case(role, NEVER, not (_it.is_seen or _it.is_solid))
	_case(role, CLEAR, fights and _it.hunts, "It goes after a target, and can be hurt")
	_case(role, CLEAR, fights and acts and _it.harms, "It moves, does harm and can be hurt")
	var walks := _it.is_character and not (_it.steers or is_shot)
	_case(role, LIKELY + 2, fights and walks and acts, "It moves by itself, and can be hurt")
	_case(role, LIKELY + 2, walks and _it.harms, "It is a character that does harm")
	_case(role, LIKELY, walks and _it.hunts, "It goes after a target")
	_case(role, LIKELY, fights and _it.harms and _it.has_health, "It has health, and does harm")
	var patrols := _it.moves and _it.turns and _it.harms and _thing.is_placed
	_case(role, LIKELY + 1, patrols, "It walks up and down, and does harm")
	_case(role, FITS, _it.is_mortal, "It can be hurt")
	_case(role, FITS, acts, "It moves by itself")
	_case(role, FITS, _it.harms, "It does harm")
	_case(role, FITS, _it.is_character or _it.is_loose, "It is a body that can move")


func _runtime_actor() -> void:
	var role := "runtime_actor"
	var made := "%s makes it in play" % _thing.spawner.get_file()
	var is_taken := _it.gives and (_it.is_touched or _it.is_used) and not _it.harms
	var lives := _it.has_health or (_it.is_mortal and _it.is_character and not _it.expires)
	var is_brief := _thing.spawner != "" and not (is_taken or lives or _it.steers)
	var weight := LIKELY if _thing.is_placed else CLEAR
	# Only its script may tell what the nodes of an imported model are.
	var has_loose_parts := _thing.has("RigidBody") or _thing.root_says(": RigidBody[23]D")
	var flies := _it.moves or _it.is_loose
	_case(role, NEVER, _thing.is_placed and _thing.spawner.is_empty())
	_case(role, weight, is_brief and flies and _it.harms, made + ", and it flies and does harm")
	_case(role, weight, is_brief and _it.frees_itself, made + ", and it frees itself")
	_case(role, LIKELY, is_brief and has_loose_parts, made + ", and it falls loose")
	var bursts := _thing.has("GPUParticles", "CPUParticles")
	_case(role, FITS, _thing.spawner != "" and (flies or bursts or _it.runs or _it.harms), made)
	_case(role, FITS, _it.frees_itself, "No level has it, and it frees itself")


func _pickup() -> void:
	var role := "unique_pickup"
	var is_met := _it.is_touched or _it.is_used
	var is_quiet := not (_it.harms or _it.leads_away or _it.opens or _it.breaks)
	var goes := is_met and is_quiet and _it.vanishes
	var is_alive := _it.is_mortal and (_it.is_character or not _thing.root.is_a("Area"))
	var is_gift := goes and _it.gives and not is_alive
	_case(role, CLEAR, is_gift, "It gives the player something, and is then gone")
	var is_plain := _it.is_seen and not (_it.is_mortal or _it.is_solid or _it.talks)
	var weight := LIKELY if _it.moves or _it.spawns else CLEAR
	_case(role, weight, goes and is_plain and _thing.is_placed, "It is gone once it is touched")
	_case(role, NEVER, _it.harms and not _it.gives and _it.moves)
	# What only an inventory makes is an item in use, unless a touch takes it.
	var is_held := _thing.spawner.get_extension() == "tres" and not _thing.is_placed
	_case(role, WEAK, is_held and _it.gives, "It gives something, but no level has it")
	_case(role, FITS, _it.gives, "It gives the player something")
	_case(role, FITS, is_met or _thing.has("Area"), "The player can touch or use it")


func _shortcut() -> void:
	var role := "permanent_shortcut"
	var is_met := _it.is_touched or _it.is_used
	var is_fixture := not (_it.is_character or _it.has_health or _it.harms or _it.sets_respawn)
	_case(role, NEVER, _it.leads_away and not _it.locks and not (_it.opens and _it.is_solid))
	var opens := is_fixture and _it.opens and not _it.leads_away and not _it.talks
	_case(role, CLEAR, opens and (is_met or _it.is_solid), "It opens, and stays in the level")
	_case(role, CLEAR + 6, is_fixture and _it.rewards, "It drops a reward once")
	var is_switch := is_fixture and _it.switches and not (_it.vanishes or _it.talks)
	_case(role, LIKELY, is_switch and _it.is_used, "The player switches it")
	_case(role, WEAK, _it.leads_away and not _it.locks, "It opens, but it also leads away")
	_case(role, WEAK, _it.stays_shut, "It could open, but its script never opens it")
	_case(role, FITS, _it.opens or _it.locks, "It opens")
	_case(role, FITS, _it.is_used or (is_met and _it.switches), "The player touches or uses it")
	var changes := _it.runs or _it.vanishes
	_case(role, FITS, changes and not _thing.scripts.is_empty(), "Its script changes it in play")
	_case(role, WEAK, is_met or _it.switches, "The player touches it, but it seems to keep nothing")


func _breakable() -> void:
	var role := "breakable_prop"
	var is_prop := not (_it.hunts or _it.steers or _it.is_character or _it.opens or _it.talks)
	var is_hit := is_prop and _it.is_mortal and not (_it.harms or (_it.moves and not _it.is_loose))
	_case(
		role,
		NEVER,
		_thing.spawner != "" and not (_thing.is_placed or _it.is_mortal or _it.is_loose)
	)
	var is_taken := _it.gives and not _it.is_solid and not _it.breaks
	var goes := (_it.vanishes or _it.breaks) and not is_taken
	_case(role, CLEAR, is_hit and goes, "It stands still until a hit breaks it")
	_case(role, LIKELY, is_prop and _thing.is_carried and _thing.is_placed, "It can be carried off")
	var is_removed := is_prop and _thing.is_freed_by_others and _thing.root.is_a("StaticBody")
	_case(role, LIKELY, is_removed, "It stands still until another script frees it")
	_case(role, FITS, _it.is_mortal, "It can be hit")
	var is_pushed := _it.is_loose and _thing.is_placed and is_prop and not _it.is_touched
	_case(role, LIKELY, is_pushed, "It is a loose body that play can move")
	_case(role, FITS, _it.vanishes, "It can be removed in play")
	_case(role, FITS, _it.is_loose or _it.is_character, "It is a body that play can move")


func _trap() -> void:
	var role := "trap"
	var is_fixed := not (_it.is_mortal or _it.steers or _it.gives or _it.is_character)
	is_fixed = is_fixed and (_thing.is_placed or _thing.spawner.is_empty())
	var falls := _it.is_solid and _it.gives_way and (_it.is_touched or _it.runs)
	_case(role, NEVER, _it.has_health)
	_case(role, CLEAR, is_fixed and falls, "It gives way under the player")
	var crumbles := _it.is_solid and _it.is_touched and _it.vanishes and _it.runs
	_case(role, LIKELY, is_fixed and crumbles, "It is gone soon after a touch")
	var strikes := is_fixed and _it.harms and _it.runs and _it.is_seen
	_case(role, LIKELY, strikes, "It does harm, changes in play, and can't be hurt")
	_case(role, FITS, _it.harms and _it.runs, "It does harm, and changes in play")
	_case(role, WEAK, _it.harms, "It does harm, but seems to have nothing to reset")
	_case(role, FITS, _it.runs and (_it.is_touched or _it.spawns), "It goes off in play")


func _no_role() -> void:
	var is_brief := _thing.spawner != "" and _it.frees_itself
	var is_body := _it.is_character or _it.is_loose
	var is_taken := _it.is_seen and _it.is_touched and _it.vanishes
	var serves := _thing.root_says(Thing.FREES_ITS_OWNER) and not _it.is_seen
	_case(Words.PIECE, CLEAR + FITS, serves)
	_case(Words.PIECE, 0 if is_brief or is_body or is_taken else FITS, true)
	_case(Words.STATELESS, CLEAR, _thing.root.is_a("MultiMeshInstance"))
	var is_peaceful := not _it.harms and not _it.frees_itself
	_case(Words.STATELESS, CLEAR, is_peaceful and _it.talks and not (_it.opens or _it.steers))
	_case(
		Words.STATELESS,
		LIKELY,
		_it.leads_away and not _it.locks and not _it.is_mortal and not is_body
	)
	_case(Words.STATELESS, 0 if _it.gives_way or _it.vanishes else FITS, true)

@tool
extends RefCounted
## What the words of a name suggest. A name only adds weight to other evidence.

const Patterns := preload("../setup/patterns.gd")

## Besides the roles: a piece of something else, and a thing that has no state to reset or keep.
const PIECE := "piece"
const STATELESS := "stateless"
const LISTS: Dictionary[String, String] = {
	"player": "player hero protagonist avatar",
	"boss": "boss miniboss",
	"enemy":
	(
		"enemy enemies mob monster foe hostile creep critter minion baddie slime goblin skeleton"
		+ " zombie bat orc spider ghost demon wolf rat snake beetle bee wasp boar crab frog eagle"
		+ " opossum snail golem ogre troll dragon drone bandit grunt soldier guard alien crawler"
		+ " flyer walker chaser brute imp worm blob goomba koopa mummy vampire wraith cultist"
	),
	"unique_pickup":
	(
		"pickup pickable collectible collectable item loot coin gem key keycard powerup upgrade"
		+ " potion heart star diamond fruit cherry apple banana orb crystal gold money ammo medkit"
		+ " healthpack pack kit relic artifact token scroll treasure rupee ring ability drop"
		+ " health mana xp exp"
	),
	"permanent_shortcut":
	(
		"door gate chest lever switch button plate shortcut drawbridge portcullis lock hatch valve"
		+ " barrier elevator lift"
	),
	"breakable_prop":
	(
		"breakable destructible destructable destroyable crate barrel pot vase urn jar box brick"
		+ " bush grass plant pushable throwable cracked"
	),
	"trap":
	(
		"trap hazard spike saw sawblade blade crusher thwomp mine landmine falling crumbling"
		+ " crumble collapsing disappearing vanishing pendulum flamethrower turret cannon boulder"
		+ " stalactite icicle trapdoor"
	),
	"runtime_actor":
	(
		"bullet projectile arrow missile rocket grenade bomb fireball shot bolt laser beam spell"
		+ " shell casing debris shard fragment gib explosion effect fx vfx particle impact dust"
		+ " smoke spark splash blood puff poof trail decal corpse ragdoll shockwave slash blast"
		+ " boomerang shuriken ball spear dart knife dagger spit pellet flash chunk piece"
		+ " destroyed broken shattered"
	),
	"site":
	(
		"checkpoint bonfire campfire savepoint shrine bench waypoint waystone grace save respawn"
		+ " respawnpoint site savestation"
	),
	"level": "level world stage map room dungeon arena overworld chapter",
	PIECE:
	(
		"hitbox hurtbox component state machine camera cam controller manager system model skin"
		+ " mesh rig sprite visual hud ui gui menu bar label detector detection sensor weapon gun"
		+ " sword holder handler stats sound audio sfx music light shadow spawner generator"
		+ " interactable interaction marker indicator icon cursor crosshair preview"
		+ " point counter magnet path pathfinder vision attack"
	),
	STATELESS:
	(
		"npc villager merchant shopkeeper shop vendor companion pet ally friend sign dialog dialogue"
		+ " portal teleporter teleport warp exit transition goal finish ladder spring"
		+ " trampoline background killzone deathzone"
	),
}
## These words have other meanings too, so they never settle a role.
const VAGUE := (
	"box plate elevator lift barrier lock ring pack kit drop blade ball piece plant guard waypoint"
	+ " ability scroll laser beam save respawn site health mana"
)

static var _kinds: Dictionary[String, String] = {}


## What the words of a name suggest, in their order. The last counts most: a boss door is a door.
static func kinds_in(name: String) -> PackedStringArray:
	var words := split(name)
	var kinds: PackedStringArray = []
	var index := 0
	while index < words.size():
		# Two words may be one, as in "hit box" and "check point".
		var pair := _kind_of(words[index] + words[index + 1]) if index + 1 < words.size() else ""
		var kind := pair if pair else _kind_of(words[index])
		index += 2 if pair else 1
		if kind:
			kinds.append(kind)
	return kinds


## What the last telling word of a name suggests. Empty if it has none.
static func main_kind(name: String) -> String:
	var kinds := kinds_in(name)
	return kinds[-1] if kinds else ""


## Whether the name ends in a telling word, as "slime" does and "slime goo" does not.
static func ends_plainly(name: String) -> bool:
	var words := Array(split(name)).filter(func(word: String) -> bool: return word.length() > 1)
	return not words.is_empty() and (_kind_of(words[-1]) or _kind_of("".join(words.slice(-2))))


static func is_vague(name: String) -> bool:
	var words := Array(split(name))
	var plain := words.filter(func(word: String) -> bool: return word not in VAGUE.split(" "))
	var kind := main_kind(name)
	return (
		kind not in kinds_in(" ".join(plain))
		and (words.size() < 2 or _kind_of("".join(words.slice(-2))) != kind)
	)


static func split(name: String) -> PackedStringArray:
	return Patterns.of("[^a-z]+").sub(name.to_snake_case(), " ", true).split(" ", false)


static func _kind_of(word: String) -> String:
	if _kinds.is_empty():
		for kind in LISTS:
			for listed in LISTS[kind].split(" "):
				_kinds[listed] = kind
	for form: String in [word, word.trim_suffix("s"), word.trim_suffix("es")]:
		if form in _kinds:
			return _kinds[form]
	return ""

extends RefCounted
## The rules of the game: each kind of thing, as a table of its states.
##
## A state is what the player sees of a thing: a word for each piece, in the order of the alphabet.
## A word with a "+" is in the purse. A kind has some of these entries:
## - start: its state in a new game;
## - moves: what the player can do, as a method and a piece, and how that changes the state;
## - reset, unload: how a rest or a death changes the state, and how an unload or a save does;
## - slow: a move takes time, so one that is cut short may count or not;
## - parts: it is in the game only if one of these is on;
## - patch: it comes with the update;
## - flat: it is only in 2D.

const COIN := {"take coin": {"coin": "+coin"}}
const ENEMY := {"kill enemy": {"enemy": ""}}
const BOSS := {"kill boss": {"boss": ""}}
const GUARD := {"kill boss": {"boss exit": "exit:open"}}
const CHEST := {"read chest": {"chest": "chest:read"}}
const CELL := {"dig cell": {"cell": ""}}
const GATE := {"open lever": {"gate lever": "gate:open lever:open"}}
const DROP := {"kill boss": {"boss": "loot"}, "take loot": {"loot": "+loot"}}
const BATS := {"kill bat": {"bat bat": "bat bat"}}
const REVIVE := {"": "enemy"}
const MEND := {"": "key pot", "+key": "+key pot"}
const REFILL := {"pool:1 shot": "pool:2"}
const AWAITS := ["boss_await", "boss_await_left"]
const TILES := ["scene_tiles", "painted_tile"]

const BAG := {
	"kill boss": {"boss": "bag gem lock"},
	"open lock": {"bag gem lock": "bag gem lock:open"},
	"take gem": {"bag gem lock:open": "+gem bag lock:open"},
	"take bag": {"+gem bag lock:open": "+bag +gem"},
}
const POT := {
	"take key": {"key pot": "+key pot"},
	"kill pot": {"key pot": "", "+key pot": "+key"},
}

## A kind's position in this table is its column in a level.
const ALL := {
	new_tile = {start = "coin", moves = COIN, parts = ["painted_tile"], flat = true, patch = true},
	tile_coin = {start = "coin", moves = COIN, parts = TILES, flat = true},
	tile_enemy = {start = "enemy", moves = ENEMY, reset = REVIVE, parts = TILES, flat = true},
	coin = {start = "coin", moves = COIN},
	enemy = {start = "enemy", moves = ENEMY, reset = REVIVE},
	door = {start = "door", moves = {"open door": {"door": "door:open"}}},
	boss = {start = "boss", moves = DROP},
	slow_boss = {start = "boss exit", moves = GUARD, slow = true},
	made_enemy = {start = "enemy", moves = ENEMY, reset = REVIVE},
	named_late_coin = {start = "coin", moves = COIN},
	marked_spawner = {start = "bat bat", moves = BATS},
	rubble = {start = "cell", moves = CELL, reset = {"": "cell"}},
	ground = {start = "cell", moves = CELL},
	ledge = {start = "cell", parts = ["patched_ground"], patch = true},
	crate = {},
	pot = {start = "key pot", moves = POT, reset = MEND, parts = ["key_in_pot"]},
	bag_boss = {start = "boss", moves = BAG, parts = ["nested_loot"]},
	gate = {start = "gate lever", moves = GATE, slow = true, parts = ["gate_tween"]},
	fading_coin = {start = "coin", moves = COIN, slow = true, parts = ["coin_tween"]},
	consumed_boss = {start = "boss exit", moves = GUARD, slow = true, parts = AWAITS},
	lift = {start = "lift", moves = {"ride lift": {"lift": "lift"}}, parts = ["lift_tween"]},
	corpse_boss = {start = "boss", moves = BOSS, parts = ["corpses"]},
	corpse_enemy = {start = "enemy", moves = ENEMY, reset = REVIVE, parts = ["corpses"]},
	pooled_enemy = {start = "enemy", moves = ENEMY, reset = REVIVE, parts = ["pooled_enemy"]},
	chest = {start = "chest", moves = CHEST, parts = ["rolled_values"]},
	listed_chest = {start = "chest", moves = CHEST, parts = ["rolled_values"]},
	hooked_chest = {start = "chest", moves = CHEST, parts = ["rolled_values"]},
	seed_sign = {start = "chest", moves = CHEST, parts = ["rolled_autoload"]},
	shot_pool =
	{
		start = "pool:2",
		moves = {"fire pool": {"pool:2": "pool:1 shot"}, "recall pool": REFILL},
		reset = REFILL,
		unload = REFILL,
		parts = ["shot_pool"]
	},
	spawner = {start = "bat bat", moves = BATS, parts = ["spawner"]},
	eager_spawner = {start = "bat bat", moves = BATS, parts = ["eager_spawner"]},
	late_coin = {start = "coin", moves = COIN, parts = ["late_pickups"]},
}


## A thing is named by its place and its kind: "cave/pot", or "cave.west/pot" in a room.
static func of(thing: String) -> Dictionary:
	return ALL[thing.get_slice("/", 1)]


static func column(kind: String) -> int:
	return ALL.keys().find(kind)


static func thing_at(spot: Array) -> String:
	var known: bool = spot[1] in range(ALL.size())
	return "%s/%s" % [spot[0], ALL.keys()[spot[1]] if known else spot[1]]

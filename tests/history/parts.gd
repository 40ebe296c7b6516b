extends RefCounted
## The risky actors and steps, by name. A history holds only those of the parts that are on.

const ALL := [
	"scene_tiles",  # Coins and enemies are painted in a layer, which is switched off and on.
	"painted_tile",  # An update paints one more of them.
	"key_in_pot",  # A unique key lies in a breakable pot.
	"nested_loot",  # A dropped bag holds a lock and a gem.
	"drop_and_leave",  # Another step comes in the frame of a drop.
	"restart_level",  # A level is added again while its old copy is still there.
	"carry_to_rooms",  # A crate is carried out of its room, or held while that unloads.
	"carry_to_levels",  # A crate is carried out of its level.
	"carry_in_saves",  # The game is saved or loaded with a crate in the player's hands.
	"renamed_parent",  # An update renames the node under which loot lies.
	"gate_tween",  # A lever raises a gate with a tween.
	"coin_tween",  # A coin goes into the purse at once, and fades before it is freed.
	"boss_await",  # A consumed boss awaits its death, and only then opens the exit.
	"boss_await_left",  # The game itself leaves or quits during that death.
	"lift_tween",  # A level is left on a lift whose tween ends with a change of scene.
	"corpses",  # A boss and an enemy lie as corpses.
	"pooled_enemy",  # A dead enemy goes back to a pool.
	"rolled_values",  # Chests roll their contents in `_ready`.
	"rolled_autoload",  # The saved autoload rolls a value.
	"patched_ground",  # An update adds a cell to a layer that the player digs in.
	"between_scenes",  # A save or a load comes in the frame of a change of level.
	"save_and_swap",  # A save comes just before the game adds the next level by itself.
	"title_save",  # The title screen saves.
	"shot_pool",  # A pool lists shots that count as spawned.
	"spawner",  # A spawner that is no actor counts by `tree_exited`.
	"eager_spawner",  # A spawner's first enemy comes in the frame in which its level does.
	"late_pickups",  # Pickups with no ID are laid out a few frames late.
	"go_to",  # WSRF takes the player to a spawn point.
	"generated",  # In some games the last level has parameters, and a twin with others.
	"forget_world",  # A level is forgotten, and what the player took from it.
	"reported_deaths",  # A death leaves a drop, and another step may come before the respawn.
	"slots",  # The game is started, continued and ended by WSRF's calls for that.
	"new_game_plus",  # The worlds begin anew, and the purse stays.
	"autosave",  # A timer saves, and a cutscene holds saves.
]


## The parts that `WSRF_PARTS` names, with commas between them, or "all", or "none".
static func chosen() -> Array:
	var names := OS.get_environment("WSRF_PARTS")
	if names in ["", "all"]:
		return ALL
	return [] if names == "none" else Array(names.split(","))

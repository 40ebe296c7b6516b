@tool
## Why a save can't be loaded, in a player's words. A result's own message is for the developer.

const REASONS: Dictionary[String, String] = {
	"corrupt_save": "This save is damaged",
	"future_version": "This save needs a newer version of the game",
	"save_too_large": "This save is too large to load",
}

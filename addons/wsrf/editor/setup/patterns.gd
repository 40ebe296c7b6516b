@tool
extends RefCounted
## Compiles each regular expression once, and holds those that several proposals share.

const HEALTH := "^_?(current_|cur_)?(health|hp|hit_?points|life)$"
const ALIVE := "^_?(is_)?alive$"

static var _compiled: Dictionary[String, RegEx] = {}


static func matches(pattern: String, text: String) -> bool:
	return of(pattern).search(text) != null


## The first group of the first match. Empty if there is none.
static func group(pattern: String, text: String) -> String:
	var found := of(pattern).search(text)
	return found.get_string(1) if found else ""


static func of(pattern: String) -> RegEx:
	if pattern not in _compiled:
		_compiled[pattern] = RegEx.create_from_string(pattern)
	return _compiled[pattern]

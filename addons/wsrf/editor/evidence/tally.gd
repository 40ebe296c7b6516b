@tool
extends RefCounted
## Recognizes a node that counts what the player collects, such as a HUD or a level's manager.

const Patterns := preload("../setup/patterns.gd")
const Source := preload("source.gd")

const COUNTS := (
	"(?i)(?<![\\w.])(?:self\\.)?(\\w*(?:score|coin|gold|gem|money|points|keys|stars|fruit"
	+ "|collected)\\w*)\\s*(?:\\+=|=\\s*\\1\\s*\\+)"
)


## The variable that it counts in. Empty if there is none, or if time alone raises it.
static func counted_by(source: Source) -> String:
	for name in source.functions:
		var variable := Patterns.group(COUNTS, source.functions[name])
		if variable in source.variables and not Patterns.matches("_process$|timeout", name):
			return variable
	return ""

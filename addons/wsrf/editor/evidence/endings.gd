@tool
extends RefCounted
## Says how an actor ends: its `dies_when` and its `consumed_when`.

const Deaths := preload("../setup/deaths.gd")
const Patterns := preload("../setup/patterns.gd")
const Proposals := preload("../setup/proposals.gd")
const Source := preload("source.gd")
const Thing := preload("thing.gd")

## A signal that is emitted as the health runs out, whatever it is called.
const AT_ZERO := (
	"(?i)if [\\w.]*(?:health|hp|life)\\w*\\s*(?:<=\\s*0|==\\s*0|<\\s*1)[.0]*\\s*:\\s*"
	+ '(?|(\\w+)\\.emit\\(|emit_signal\\(&?"(\\w+))'
)


## `actor` is the thing's stand-in.
static func values_for(thing: Thing, actor: Node, preset: int) -> Dictionary:
	var values := {}
	if Proposals.can_die(preset) and not _is_freed_at_once(thing, actor):
		values.dies_when = death_of(thing, actor)
	if (
		Proposals.is_one_shot(preset)
		and not _is_freed(thing, actor)
		and not values.get("dies_when")
	):
		values.consumed_when = _first_real(thing, Proposals.endings(actor))
	for property: String in values.keys():
		if values[property].is_empty():
			values.erase(property)
	# The scripts that free such a prop count on finding it in each level that is loaded anew.
	if preset == StateComponent.PRESET_BREAKABLE_PROP and thing.is_freed_by_others:
		values.memory = StateComponent.MEMORY_NOTHING
	return values


## Empty if the scripts show no death.
static func death_of(thing: Thing, actor: Node) -> String:
	var conditions := Deaths.conditions(actor)
	for path in thing.parts:
		var source := thing.parts[path].source
		var name := Patterns.group(AT_ZERO, source.code) if source else ""
		if name and name in source.signals and not Patterns.matches("change|update", name):
			conditions.insert(0, name if path == "." else "%s:%s" % [path, name])
	return _first_real(thing, conditions)


static func _is_freed(thing: Thing, actor: Node) -> bool:
	return thing.is_freed_by_its_scene() or (thing.frees_itself() and Proposals.ends_itself(actor))


static func _is_freed_at_once(thing: Thing, actor: Node) -> bool:
	if thing.is_freed_by_its_scene() or not thing.root_says(Thing.FREES_ITSELF):
		return false
	for method in thing.called:
		var body: String = thing.root.source.functions.get(method, "")
		if Patterns.matches(Thing.FREES_ITSELF, body) and not method.begins_with("_on_"):
			return false
	return Proposals.is_freed_at_once(actor)


## The first condition that can come true. A signal that nothing emits can't.
static func _first_real(thing: Thing, conditions: PackedStringArray) -> String:
	for condition in conditions:
		var found := Patterns.of('^(?:([^:"]+):)?(\\w+)$').search(condition)
		if found == null:
			return condition
		var name := found.get_string(2)
		var holder := thing.parts[found.get_string(1) if found.get_string(1) else "."]
		var is_emitted := thing.scripts.any(func(source: Source) -> bool: return source.emits(name))
		if is_emitted or name not in holder.source.signals:
			return condition
	return ""

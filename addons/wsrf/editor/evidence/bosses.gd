@tool
extends RefCounted
## Finds the bosses that nothing calls so: enemies that are met once, and are far stronger.

const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Uses := preload("uses.gd")
const Verdict := preload("verdict.gd")

const HEALTH := "(?i)^_?(max_?|total_|start\\w*_)?(health|hp|hit_?points)(_max)?$"
## A boss has at least this many times the health of a usual enemy.
const TIMES := 4


## Changes their proposals to unticked ones for a boss.
static func promote(found: Dictionary[Proposal, Verdict], uses: Uses) -> void:
	var healths: Dictionary[Proposal, float] = {}
	for proposal in found:
		if proposal.role == "enemy" and _health_of(found[proposal]) > 0:
			healths[proposal] = _health_of(found[proposal])
	var sorted := healths.values()
	sorted.sort()
	for proposal in healths:
		var thing := found[proposal].thing
		var is_met_once := thing.scene.is_empty() or uses.places_of(thing.scene).size() == 1
		var usual: float = sorted[(sorted.size() - 1) >> 1]
		if is_met_once and thing.spawner.is_empty() and healths[proposal] >= TIMES * usual:
			proposal.role = "boss"
			proposal.sure = false
			proposal.reason += " It is met once, and has far more health than other enemies."


static func _health_of(verdict: Verdict) -> float:
	var health := 0.0
	for part: Verdict.Thing.Part in verdict.thing.parts.values():
		for name: String in part.source.variables if part.source else {}:
			if Patterns.matches(HEALTH, name):
				var value: String = part.values.get(name, part.source.value_of(name))
				health = maxf(health, value.to_float() if value.is_valid_float() else 0.0)
	return health

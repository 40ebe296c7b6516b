extends RefCounted
## Turns a difference into a finding, in the words that a component's lists use.

const Nodes := preload("../../nodes.gd")
const Census := preload("census.gd")
const Fresh := preload("fresh.gd")
const Overrides := preload("overrides.gd")
const Portrait := preload("portrait.gd")
const Reporter := preload("reporter.gd")

## A message names this many differences, and counts the rest.
const MOST_NAMED := 3
const LONGEST_VALUE := 60

var _census: Census
var _reporter: Reporter


func _init(census: Census, reporter: Reporter) -> void:
	_census = census
	_reporter = reporter


## A finding about a node. The remedy goes to the node's source, and is left out if it has none.
func find(code: String, key: String, message: String, remedy := {}, details := {}) -> void:
	var it: Dictionary = _census.about.get(key, {place = {}, kind = key})
	details = details.merged(it.place)
	var source := _source_for(key, remedy)
	details.origin = (
		str(remedy.get("local", source if source else it.kind)) + remedy.get("label", "")
	)
	if "autoload" in remedy:
		details.remedy = remedy
	elif remedy and source:
		details.remedy = remedy.merged(source)
	_reporter.find(code, message, details)


## The entry that names a property in its actor's lists, such as `Lamp:light_energy`.
func entry(key: String, property: String) -> String:
	var part: String = _census.about[key].part
	var path := property.trim_prefix(Portrait.STATIC)
	return path if part == "." or _census.about[key].actor.is_empty() else "%s:%s" % [part, path]


## Whether one of those lists of the node's actor covers the property.
func is_listed(key: String, property: String, lists: PackedStringArray) -> bool:
	var policy: Dictionary = _census.about[_census.about[key].actor].policy
	var path := entry(key, property)
	for list in lists:
		for listed: String in policy.get(list, []):
			var stem := listed.get_slice("=", 0).strip_edges().trim_prefix(".:")
			var is_branch := stem.is_empty() or stem.ends_with(":")
			stem = stem.trim_suffix(":")
			if path == stem or path.begins_with(stem + ":") or (is_branch and stem.is_empty()):
				return true
			if is_branch and path.begins_with(stem + "/"):
				return true
	return false


## Says for each pair of a key and a property what it is in `found`, and what in `wanted`.
func contrast(pairs: Array, found: Dictionary, wanted: Dictionary) -> String:
	var lines: PackedStringArray = []
	for pair: Array in pairs.slice(0, MOST_NAMED):
		var key: String = pair[0]
		var it: Dictionary = _census.about[key]
		var title: String = "it" if it.part == "." else (it.part if it.actor else it.name)
		if pair[1] == Fresh.PRESENCE:
			lines.append("%s is %s" % [title, "there" if key in found else "gone"])
			continue
		var one: Variant = found.get(key, {}).get(pair[1])
		var other: Variant = wanted.get(key, {}).get(pair[1])
		var inside := ""
		while one is Dictionary and other is Dictionary and Portrait.differences(one, other):
			var name := Portrait.differences(one, other)[0]
			inside += ":" + name
			one = one.get(name)
			other = other.get(name)
		var values := [show(one), show(other)]
		if pair[1].begins_with("is "):
			var word := "is " if values[0] == "true" else "is not "
			lines.append("%s %s%s" % [title, word, pair[1].trim_prefix("is ")])
		else:
			var path := entry(key, pair[1]) + inside
			path = path if it.actor else "%s:%s" % [it.name, path]
			lines.append("%s is %s, not %s" % [path, values[0], values[1]])
	if pairs.size() > MOST_NAMED:
		lines.append("and %d more" % (pairs.size() - MOST_NAMED))
	return "; ".join(lines)


## What is not as at the start in the player, and in plain nodes' variables. Switches come first.
func player_changes(fresh: Fresh, portrait: Dictionary) -> String:
	var switches := []
	var others := []
	for key: String in fresh.values:
		var it: Dictionary = _census.about[key]
		if it.actor not in ["", Census.PLAYER] and not it.autoload:
			continue
		for property in fresh.changes(key, portrait):
			if it.actor != Census.PLAYER and property not in it.variables:
				continue
			var value: Variant = portrait.get(key, {}).get(property)
			(switches if value is bool or value == null else others).append([key, property])
	return contrast(switches + others, portrait, fresh.values)


## Where the node's component is, or the outer scene that overrides what the remedy sets.
func _source_for(key: String, remedy: Dictionary) -> Dictionary:
	var node := _census.node_of(key)
	var component := Nodes.component_of(node) if node else null
	for property: String in remedy.get("values", remedy.get("entries", {})) if component else {}:
		var setter := Overrides.setter_of(component, property)
		if setter:
			return {scene = setter.scene_file_path, node = str(setter.get_path_to(node))}
	return _census.about.get(key, {}).get("source", {})


static func show(value: Variant) -> String:
	var text := '"%s"' % value if value is String and not value.begins_with("<") else str(value)
	if value is float:
		text = String.num(value, 3)
	text = "null" if value == null else text.replace("\n", " ")
	return text if text.length() <= LONGEST_VALUE else text.left(LONGEST_VALUE) + "…"

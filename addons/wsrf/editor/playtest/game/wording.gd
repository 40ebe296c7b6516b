extends RefCounted
## Turns a difference into a finding, in the words that a component's lists use.

const Census := preload("census.gd")
const Fresh := preload("fresh.gd")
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
	var it: Dictionary = _census.about.get(key, {place = {}, source = {}, kind = key})
	details = details.merged(it.place)
	details.origin = str(it.source if it.source else it.kind) + remedy.get("label", "")
	if remedy and (it.source or "autoload" in remedy):
		details.remedy = remedy.merged(it.source)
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
		var values := [found, wanted].map(
			func(all: Dictionary) -> String: return show(all.get(key, {}).get(pair[1]))
		)
		if pair[1].begins_with("is "):
			var word := "is " if values[0] == "true" else "is not "
			lines.append("%s %s%s" % [title, word, pair[1].trim_prefix("is ")])
		else:
			var path := entry(key, pair[1])
			path = path if it.actor else "%s:%s" % [it.name, path]
			lines.append("%s is %s, not %s" % [path, values[0], values[1]])
	if pairs.size() > MOST_NAMED:
		lines.append("and %d more" % (pairs.size() - MOST_NAMED))
	return "; ".join(lines)


## What is not as at the start in the player and in the variables of plain nodes. Switches come first.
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


static func show(value: Variant) -> String:
	var text := '"%s"' % value if value is String and not value.begins_with("<") else str(value)
	if value is float:
		text = String.num(value, 3)
	text = "null" if value == null else text.replace("\n", " ")
	return text if text.length() <= LONGEST_VALUE else text.left(LONGEST_VALUE) + "…"

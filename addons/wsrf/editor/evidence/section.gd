@tool
extends RefCounted
## One section of a text scene or resource: a heading in brackets, and the properties under it.

const Section := preload("section.gd")
const Patterns := preload("../setup/patterns.gd")

const QUOTED := '"(?:[^"\\\\]++|\\\\[\\s\\S])*+"'
## Strings are skipped, since a label's text or a built-in script may look like a heading.
const HEADING := "(?m)^\\[(\\w+)( .*)?\\][ \\t]*$|" + QUOTED + "(*SKIP)(*F)"
const ATTRIBUTE := "(\\w+)= ?(" + QUOTED + "|\\[.*?\\]|\\w+\\(.*?\\)|\\S+)"
const PROPERTY := '(?m)^([\\w/:]+) = ((?:[^"\\n]++|' + QUOTED + "|\\n(?![\\w/:]+ = ))*+)"

## Such as `node` or `ext_resource`.
var kind: String
## As the file writes them, quotes included.
var attributes: Dictionary[String, String] = {}
var body: String


static func all_in(text: String) -> Array[Section]:
	var sections: Array[Section] = []
	var clean := text.replace("\r", "")
	var headings := Patterns.of(HEADING).search_all(clean)
	for index in headings.size():
		var heading := headings[index]
		var end := (
			headings[index + 1].get_start() if index + 1 < headings.size() else clean.length()
		)
		var section := Section.new()
		section.kind = heading.get_string(1)
		section.body = clean.substr(heading.get_end(), end - heading.get_end())
		for found in Patterns.of(ATTRIBUTE).search_all(heading.get_string(2)):
			section.attributes[found.get_string(1)] = found.get_string(2)
		sections.append(section)
	return sections


## The strings in a value, such as those of a list of groups.
static func strings_in(value: String) -> PackedStringArray:
	var strings: PackedStringArray = []
	for found in Patterns.of(QUOTED).search_all(value):
		strings.append(unquote(found.get_string()))
	return strings


static func unquote(value: String) -> String:
	if not value.begins_with('"'):
		return value
	return Patterns.of("\\\\([\"'\\\\])").sub(value.substr(1, value.length() - 2), "$1", true)


func attribute(name: String) -> String:
	return unquote(attributes.get(name, ""))


func properties() -> Dictionary[String, String]:
	var values: Dictionary[String, String] = {}
	for found in Patterns.of(PROPERTY).search_all(body):
		values[found.get_string(1)] = found.get_string(2).strip_edges()
	return values

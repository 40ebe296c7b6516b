@tool
extends RefCounted
## The text of a scene or of `project.godot`, to be changed in a few places and nowhere else.

const STRING := '"(?:[^"\\\\]++|\\\\[\\s\\S])*+"'
## Strings and comments are matched too, so that nothing in them is taken for a header or a key.
const TOKEN := (
	'(?m)^[ \\t]*+(?:(?<header>\\[[a-z_]\\w*+(?:\\]| (?:{0}|[^"\\r\\n])*+))'
	+ '|(?<key>{0}|[^\\s"=;\\[]++)[ \\t]*=|(?<comment>;).*)|{0}'
)


class Section:
	var header: String
	## From the header to the end of the last value.
	var span: Vector2i
	## Where each key and its value stand.
	var keys: Dictionary[String, Vector2i] = {}


var all: Array[Section] = []

var _text: String
## Each is a start, an end, a rank, a serial number and the text to put there.
var _splices: Array[Array] = []


func _init(text: String) -> void:
	_text = text
	var key := ""
	var is_open := false
	for token in RegEx.create_from_string(TOKEN.format([STRING])).search_all(text):
		if token.names.is_empty():
			continue
		if is_open:
			_close(key, token.get_start())
		key = token.get_string("key")
		if token.get_string("header"):
			all.append(Section.new())
			all[-1].header = token.get_string("header").strip_edges()
			all[-1].span.x = token.get_start()
		elif key and all:
			all[-1].keys[key] = Vector2i(token.get_start(), 0)
		is_open = not all.is_empty() and token.get_string("comment").is_empty()
	if is_open:
		_close(key, text.length())


## Of several texts at one place, that with the lowest rank comes first.
func insert(at: int, text: String, rank := 0) -> void:
	_splices.append([at, at, rank, _splices.size(), text])


## Puts `line` in the place of the key's own, or else at the section's end.
func put(section: Section, key: String, line: String) -> void:
	if key in section.keys:
		_splices.append([section.keys[key].x, section.keys[key].y, 0, _splices.size(), line])
	else:
		insert(section.span.y, "\n" + line, -_text.length())


## Takes out a section or a key, with the blank space before it.
func remove(span: Vector2i) -> void:
	_splices.append([end_before(span.x), span.y, 0, _splices.size(), ""])


func text_of(span: Vector2i) -> String:
	return _text.substr(span.x, span.y - span.x).replace("\r\n", "\n")


## Where the blank space before a position begins.
func end_before(position: int) -> int:
	while position > 0 and _text.unicode_at(position - 1) <= KEY_SPACE:
		position -= 1
	return position


## The text with all changes, which get the file's own line endings.
func result() -> String:
	var ending := "\r\n" if _text.left(_text.find("\n")).ends_with("\r") else "\n"
	var parts: PackedStringArray = []
	var done := 0
	_splices.sort()
	for splice in _splices:
		parts.append(_text.substr(done, splice[0] - done))
		parts.append(splice[-1].replace("\n", ending))
		done = splice[1]
	return "".join(parts) + _text.substr(done)


func _close(key: String, next: int) -> void:
	all[-1].span.y = end_before(next)
	if key:
		all[-1].keys[key].y = all[-1].span.y

@tool
extends RefCounted
## Reads the members of a C# script from its text, since the editor lists only the exported ones.

## Comments, strings, characters and preprocessor lines, any of which may hold braces.
const NO_CODE := (
	r"(?s)//[^\n]*|/\*.*?\*/|#[^\n]*|'(?:\\.|[^'\\])*'"
	+ r'|""".*?"""|@"(?:[^"]|"")*"|"(?:\\.|[^"\\])*"'
)
## A block, with the blocks inside it.
const BLOCK := r"(\{(?:[^{}]++|(?-1))*+\})"
## These words mark a member that holds no state of an instance.
const NO_STATE := r"\b(?:static|const|event|delegate|abstract|class|struct|enum|interface|record)\b"


## The fields and automatic properties that have no `[Export]`. Those that hold a node are left out,
## since `_Ready` nearly always looks them up.
static func unexported_members(script: Script) -> PackedStringArray:
	var names: PackedStringArray = []
	while script:
		var title := script.resource_path.get_file().get_basename()
		for member in _members(script.source_code, title):
			names.append_array(_names_in(member))
		script = script.get_base_script()
	return names


## Splits the class into its members. A property ends with its accessors.
static func _members(source: String, title: String) -> PackedStringArray:
	var code := _pattern(NO_CODE).sub(source, " ", true)
	var body: RegExMatch = null
	for name: String in [r"\Q%s\E" % title, r"\w+"]:
		body = body if body else _pattern(r"\bclass\s+%s\b[^{;]*%s" % [name, BLOCK]).search(code)
	var members: PackedStringArray = []
	if body:
		var initial := r"=(?:[^;{}]++|%s)*+;" % BLOCK
		var member := r"[^;{}=(\[]*+(?:(?:\[[^\]]*\]|(\((?:[^()]++|(?-1))*+\)))[^;{}=(\[]*+)*+"
		var ending := r"(?:;|%s|%s(?:\s*%s)?)" % [initial, BLOCK, initial]
		for found in _pattern(member + ending).search_all(body.get_string(1).substr(1)):
			members.append(found.get_string())
	return members


static func _names_in(member: String) -> PackedStringArray:
	var attributes := _pattern(r"^(?:\s*\[[^\]]*\])*").search(member).get_string()
	var text := member.trim_prefix(attributes)
	var head := _pattern(r"^[^=;{]*").search(text).get_string()
	var rest := text.trim_prefix(head)
	# An open bracket is that of a method, whose parameter has a default.
	var is_stored := not rest.begins_with("=>") and head.count("(") == head.count(")")
	if rest.begins_with("{"):
		is_stored = _pattern(r"\bget\s*;").search(rest) != null
	var declared := _pattern(r"([\w.]+)(?:<.*>|\[,*\]|\?)*\s+(\w+(?:\s*,\s*\w+)*)\s*$").search(head)
	if (
		not (is_stored and declared)
		or _pattern(r"\bExport(?:Attribute)?\b").search(attributes)
		or _pattern(NO_STATE).search(head)
		or _is_node_class(declared.get_string(1).get_slice(".", declared.get_string(1).count(".")))
	):
		return []
	return _pattern(r"\s").sub(declared.get_string(2), "", true).split(",")


static func _is_node_class(type: String) -> bool:
	return ClassDB.class_exists(type) and ClassDB.is_parent_class(type, "Node")


static func _pattern(text: String) -> RegEx:
	return RegEx.create_from_string(text)

@tool
extends RefCounted
## What a GDScript declares and says, with all that it inherits. It is read, and never compiled.

const Source := preload("source.gd")
const Patterns := preload("../setup/patterns.gd")

const STRING := '"""[\\s\\S]*?"""|"(?:\\\\.|[^"\\\\\\n])*+"|\'(?:\\\\.|[^\'\\\\\\n])*+\''
const COMMENT := "(?:" + STRING + ")(*SKIP)(*F)|#.*"
const MEMBER := (
	"(?m)^(?:@\\w+(?:\\(.*?\\))?[ \\t]+)*(?:static\\s+)?(func|var|signal|const|enum)[ \\t]+"
	+ "([^\\s(:={]*)(.*(?:\\n(?:[ \\t)\\]}].*|(?=\\n)))*+)"
)
const EXTENDS := "(?m)^(?:@\\w+\\s+)*(?:class_name\\s+\\w+\\s+)?extends\\s+[\"']?([^\"'\\s]+)"
const CLASS_NAME := "(?m)^(?:@\\w+\\s+|extends\\s+\\S+\\s+)*class_name\\s+(\\w+)"
const NOISE := "(?<=\\()[ \\t]+|(?<=\\S)[ \\t]+(?=\\))"

## The file that has the text, which is a scene for a built-in script.
var path: String
## The script's own text without comments. Each line is where it was.
var own_code: String
## That without the spaces inside brackets, and the code of the scripts that it extends.
var code: String
## The class or the path after `extends`.
var base_name := ""
var base: Source
## The engine's class at the end of the line of bases.
var native := ""
## The class and file names of the script and its bases, its own first.
var names: PackedStringArray = []
## The members by name, each with the text that follows its name.
var functions: Dictionary[String, String] = {}
var variables: Dictionary[String, String] = {}
var signals: Dictionary[String, String] = {}
var constants: Dictionary[String, String] = {}
var enums: Dictionary[String, String] = {}

var _answers: Dictionary[String, bool] = {}


func _init(file: String, text: String) -> void:
	path = file
	own_code = Patterns.of(COMMENT).sub(text.replace("\r", ""), "", true)
	code = Patterns.of(NOISE).sub(own_code, "", true)
	base_name = Patterns.group(EXTENDS, code)
	native = base_name if ClassDB.class_exists(base_name) else ""
	names.append(Patterns.group(CLASS_NAME, code))
	if file.get_extension() == "gd":
		names.append(file.get_file().get_basename())
	var members := {
		"func": functions, "var": variables, "signal": signals, "const": constants, "enum": enums
	}
	for found in Patterns.of(MEMBER).search_all(code):
		members[found.get_string(1)][found.get_string(2)] = found.get_string(3)


func inherit(from: Source) -> void:
	base = from
	native = from.native
	code += "\n" + from.code
	names.append_array(from.names)
	for name in from.functions:
		if name not in functions:
			functions[name] = from.functions[name]
		elif "super" in functions[name]:
			functions[name] += "\n" + from.functions[name]
	variables.merge(from.variables)
	signals.merge(from.signals)
	constants.merge(from.constants)
	enums.merge(from.enums)


## Whether the code matches. Many scenes share a script, so each answer is kept.
func says(pattern: String) -> bool:
	if pattern not in _answers:
		_answers[pattern] = Patterns.matches(pattern, code)
	return _answers[pattern]


## The name of a variable's type, declared or plain from its first value. Empty if it is neither.
func type_of(variable: String) -> String:
	var declared := Patterns.group("^\\s*:[ \\t]*(?!set\\b|get\\b)(\\w+)", variables[variable])
	if declared:
		return declared
	var value := value_of(variable)
	var literals: Dictionary[String, String] = {
		"^-?[\\d_]+$": "int",
		"^-?[\\d_]*\\.\\d*$": "float",
		"^(true|false)$": "bool",
		"^&?[\"']": "String",
		"^\\[": "Array",
		"^\\{": "Dictionary",
		"^([$%]|get_node|get_parent|get_tree|owner\\b|(pre)?load\\()": "Object",
	}
	for pattern in literals:
		if Patterns.matches(pattern, value):
			return literals[pattern]
	return Patterns.group("^([A-Z]\\w+)(?:\\.new)?\\(", value)


## The first line of a variable's first value.
func value_of(variable: String) -> String:
	var value := Patterns.group("^[^=\\n]*(?<!set |get |set|get)=(.*)", variables[variable])
	return value.strip_edges().trim_suffix(":")


func emits(signal_name: String) -> bool:
	return says(
		"\\b{0}\\.emit\\b|(emit_signal|call_deferred)\\(.*[\"']{0}[\"']".format([signal_name])
	)

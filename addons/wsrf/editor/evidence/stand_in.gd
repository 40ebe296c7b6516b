@tool
extends RefCounted
## Builds plain nodes in a thing's shape, so that Add State's proposals can be asked about a scene
## that is never loaded. Their scripts declare the game's members, and have none of its code.

const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Source := preload("source.gd")
const Sources := preload("sources.gd")
const Thing := preload("thing.gd")

const PLAIN_TYPE := (
	"^(bool|int|float|String(Name)?|NodePath|Array|Dictionary|Vector[234]i?|Color|Callable"
	+ "|Packed\\w+Array)$"
)
const KEYWORD := (
	"^(if|elif|else|for|while|match|break|continue|pass|return|class|class_name|extends|is|in|as"
	+ "|self|super|signal|func|static|const|enum|var|await|preload|assert|void|not|and|or|null|true"
	+ "|false|script|_static_init)$"
)

var _sources: Sources
var _taken := ClassDB.class_get_method_list("Object") + ClassDB.class_get_signal_list("Object")
var _scripts: Dictionary[Source, GDScript] = {}


func _init(sources: Sources) -> void:
	_sources = sources


## The caller frees it.
func build(thing: Thing) -> Node:
	var nodes: Dictionary[String, Node] = {}
	for path in thing.parts:
		var part := thing.parts[path]
		var node: Node = ClassDB.instantiate(_class_for(part))
		node.name = part.name if part.name else "Node"
		if part.source:
			node.set_script(_script_for(part.source))
		for group in part.groups:
			node.add_to_group(group)
		nodes[path] = node
		if path != ".":
			nodes[Part.join(path, "..")].add_child(node)
			node.owner = nodes["."]
			if part.values.get("unique_name_in_owner") == "true" and part.file == thing.root.file:
				node.unique_name_in_owner = true
	for path in thing.parts:
		_link(nodes[path], thing.parts[path])
	return nodes["."]


## The few classes that the proposals tell apart. An imported model counts as a mesh.
static func _class_for(part: Part) -> String:
	if part.is_model() or part.is_a("GeometryInstance3D"):
		return "MeshInstance3D"
	for type: String in ["Camera3D", "Node3D", "Node2D"]:
		if part.is_a(type):
			return type
	return "AnimationPlayer" if part.is_a("AnimationMixer") else "Node"


## Sets the exported variables that hold nodes.
static func _link(node: Node, part: Part) -> void:
	for variable: String in part.source.variables if part.source else {}:
		var path := Patterns.group('^NodePath\\("([^/].*)"\\)', part.values.get(variable, ""))
		if path and part.source.type_of(variable) != "NodePath":
			node.set(variable, node.get_node_or_null(path))


func _script_for(source: Source) -> GDScript:
	if source not in _scripts:
		var script := GDScript.new()
		script.source_code = "@tool\nextends Object\n" + "\n".join(_declarations(source).values())
		script.reload()
		# The proposals read this text. It is never compiled.
		script.source_code = source.code
		_scripts[source] = script
	return _scripts[source]


## One line for each member, by its name, so that even a broken script gives one that compiles.
func _declarations(source: Source) -> Dictionary[String, String]:
	var lines: Dictionary[String, String] = {}
	for name in source.constants:
		var is_int := Patterns.matches("=\\s*-?\\d+\\s*$", source.constants[name])
		lines[name] = "const %s := %s" % [name, "0" if is_int else "0.0"]
	for name in source.enums:
		var keys := _names_in(Patterns.group("(?s)\\{(.*)\\}", source.enums[name]))
		if name:
			lines[name] = "enum %s {%s}" % [name, ", ".join(keys)]
		for key: String in [] if name else keys:
			lines[key] = "const %s := 0" % key
	for name in source.variables:
		lines[name] = "var %s: %s" % [name, _type_for(source, name)]
	for name in source.signals:
		lines[name] = "signal %s(%s)" % [name, _parameters(source.signals[name])]
	for name in source.functions:
		lines[name] = "func %s(%s) -> void: pass" % [name, _parameters(source.functions[name])]
	for member in _taken:
		lines.erase(member.name)
	for name: String in lines.keys():
		if not _is_free(name):
			lines.erase(name)
	return lines


func _type_for(source: Source, variable: String) -> String:
	var type := source.type_of(variable)
	var item := Patterns.group("^\\s*:\\s*Array\\[(\\w+)\\]", source.variables[variable])
	item = _sources.named(item).native if _sources.named(item) else item
	if ClassDB.class_exists(item) and ClassDB.is_parent_class(item, "Node"):
		return "Array[Node]"
	if Patterns.matches(PLAIN_TYPE, type):
		return type
	if type in source.enums:
		return "int"
	return "Object" if type and type != "Variant" else "Variant"


static func _parameters(declaration: String) -> String:
	var list := Patterns.group("^\\s*\\(((?:[^()]++|\\((?1)\\))*)\\)", declaration)
	var names := _names_in(Patterns.of("\\(.*?\\)|\\[.*?\\]").sub(list, "", true))
	return ", ".join(Array(names).map(func(name: String) -> String: return name + ": Variant"))


## The name at the start of each entry of a list with commas.
static func _names_in(list: String) -> PackedStringArray:
	var names: PackedStringArray = []
	for entry in list.split(","):
		var name := Patterns.group("^\\s*(\\w+)", entry)
		if _is_free(name) and name not in names:
			names.append(name)
	return names


static func _is_free(name: String) -> bool:
	return (
		name.is_valid_unicode_identifier()
		and not ClassDB.class_exists(name)
		and not Patterns.matches(PLAIN_TYPE, name)
		and not Patterns.matches(KEYWORD, name)
	)

@tool
extends RefCounted
## Writes nodes into a text scene as Godot would, and leaves each other line as it is.

const Patterns := preload("../setup/patterns.gd")
const Sections := preload("sections.gd")

var _text: Sections
var _nodes: Dictionary[String, Sections.Section] = {}
## For each node's path, where the text of its branch ends.
var _branch_ends: Dictionary[String, int] = {}
var _editable: Dictionary[String, bool] = {}


func _init(text: String) -> void:
	_text = Sections.new(text)
	for section in _text.all:
		if section.header.begins_with("[editable "):
			_editable[attribute(section, "path")] = true
		elif section.header.begins_with("[node "):
			var path := path_of(section)
			_nodes[path] = section
			while path != ".":
				_branch_ends[path] = section.span.y
				path = parent_of(path)
			_branch_ends["."] = section.span.y


static func attribute(section: Sections.Section, name: String) -> String:
	var found := Patterns.of(" %s ?= ?(%s)" % [name, Sections.STRING]).search(section.header)
	return str_to_var(found.get_string(1)) if found else ""


static func path_of(node: Sections.Section) -> String:
	var parent := attribute(node, "parent")
	return parent.path_join(attribute(node, "name")).trim_prefix("./") if parent else "."


## The values that a file has to hold to make `node` out of `base`, which is changed on the way.
static func differences(node: Object, base: Object) -> Dictionary:
	var names: PackedStringArray = []
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			names.append(property.name)
	var at_first := Array(names).map(base.get)
	var values := {}
	for at in names.size():
		var value: Variant = node.get(names[at])
		# A preset overwrites the properties after it, so even a default may have to be written.
		if not (_is_equal(value, at_first[at]) and _is_equal(value, base.get(names[at]))):
			values[names[at]] = value
			base.set(names[at], value)
	return values


func has_root() -> bool:
	return "." in _nodes


## Adds a new node with all that is under it.
func add(root: Node, branch: Node) -> void:
	var text := ""
	for node: Node in [branch] + branch.find_children("*", "", true, false):
		var fresh: Node = ClassDB.instantiate(node.get_class())
		text += _header(root, node, ' type="%s"' % node.get_class())
		text += _lines(differences(node, fresh))
		fresh.free()
	_insert_under(root.get_path_to(branch.get_parent()), text)


## Sets properties of a node that the scene has, inherits or instances.
func set_values(root: Node, node: Node, values: Dictionary) -> void:
	var section: Sections.Section = _nodes.get(str(root.get_path_to(node)))
	if section:
		for key: String in values:
			_text.put(section, key, _lines({key: values[key]}).trim_prefix("\n"))
	elif values:
		_insert_under(root.get_path_to(node.get_parent()), _header(root, node, "") + _lines(values))


func make_editable(path: String) -> void:
	if path not in _editable:
		var line := '\n[editable path="%s"]' % path.c_escape()
		_text.insert(_text.all[-1].span.y, line if _editable else "\n" + line, 1)
		_editable[path] = true


func result() -> String:
	return _text.result()


static func parent_of(path: String) -> String:
	return path.left(path.rfind("/")) if "/" in path else "."


## Resources that each node makes for itself, such as a site's actions, are equal by their values.
static func _is_equal(a: Variant, b: Variant) -> bool:
	return var_to_str(a) == var_to_str(b)


func _insert_under(parent: String, text: String) -> void:
	var depth := 0 if parent == "." else parent.get_slice_count("/")
	while parent not in _branch_ends:
		parent = parent_of(parent)
	_text.insert(_branch_ends[parent], text, -depth)


func _header(root: Node, node: Node, type: String) -> String:
	var parent := str(root.get_path_to(node.get_parent())).c_escape()
	# A file from before Godot 4.6 has no such IDs.
	var has_id := type and " unique_id=" in _nodes["."].header
	var id := " unique_id=%d" % randi_range(1, 0x7FFFFFFF) if has_id else ""
	return '\n\n[node name="%s"%s parent="%s"%s]' % [node.name.c_escape(), type, parent, id]


func _lines(values: Dictionary) -> String:
	var lines := ""
	for key: String in values:
		lines += "\n%s = %s" % [key, _encode(values[key])]
	return lines


func _encode(value: Variant) -> String:
	if value is Resource:
		return 'SubResource("%s")' % _embed(value)
	if value is Array and value.get_typed_class_name():
		var items := PackedStringArray(value.map(_encode))
		return "Array[%s]([%s])" % [value.get_typed_class_name(), ", ".join(items)]
	return var_to_str(value)


func _embed(resource: Resource) -> String:
	var type := resource.get_class()
	var id := "%s_%s" % [type, Resource.generate_scene_unique_id()]
	var lines := _lines(differences(resource, ClassDB.instantiate(type)))
	var header := '\n\n[sub_resource type="%s" id="%s"]' % [type, id]
	_text.insert(_text.end_before(_nodes["."].span.x), header + lines)
	return id

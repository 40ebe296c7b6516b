extends WSRFTest
## Games and scenes depend on every line of api.txt. To add what is new, run this test with
## WSRF_EXTEND_API=1. A line is never changed or removed.

## Registered as internal, so that neither the editor nor a script offers them.
const INTERNAL := ["WSRFEditorRules", "WSRFInteraction", "WSRFQuitWatch"]

var _path := OS.get_environment("WSRF_REPO").path_join("tests/promises/api.txt")


func test_nothing_is_lost_or_changed():
	var now := _describe_api()
	assert_eq(_promised().filter(func(line): return line not in now), [])


func test_all_that_is_public_is_promised():
	if OS.has_environment("WSRF_EXTEND_API") and OS.has_feature("editor"):
		var lines := _promised()
		lines.append_array(_describe_api().filter(func(line): return line not in lines))
		lines.sort()
		write_file(_path, "\n".join(lines) + "\n")
	var promised := _promised()
	var added := _describe_api().filter(func(line): return line not in promised)
	assert_eq(added, [], "Run this test with WSRF_EXTEND_API=1.")


func test_no_script_can_name_an_internal_class():
	for type in INTERNAL:
		var script := GDScript.new()
		script.source_code = "var it: " + type
		assert_ne(script.reload(), OK)
		expect_error('Could not find type "%s"' % type)


func _promised() -> Array:
	var lines := Array(FileAccess.get_file_as_string(_path).split("\n", false))
	return lines.filter(func(line): return _is_here(line.get_slice(".", 0)))


## An export leaves out the editor's class.
func _is_here(type: String) -> bool:
	return type != "WSRFEditor" or OS.has_feature("editor")


func _describe_api() -> Array:
	var lines := []
	for type in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and type not in INTERNAL:
			lines.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
			lines.append_array(_members(type).map(func(member): return "%s.%s" % [type, member]))
	for entry in ProjectSettings.get_global_class_list():
		if entry.path.begins_with("res://addons/wsrf/") and _is_here(entry["class"]):
			for method in load(entry.path).get_script_method_list():
				if not method.name.begins_with("_") and not method.name.begins_with("@"):
					lines.append("%s.%s" % [entry["class"], _signature(method)])
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("wsrf/"):
			var default = ProjectSettings.property_get_revert(setting.name)
			lines.append("%s: %s = %s" % [setting.name, _type(setting), _literal(default)])
	return lines


func _members(type: StringName) -> Array:
	var lines := []
	var sample := _sample(type)
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		lines.append("%s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)])
	for method in ClassDB.class_get_method_list(type, true):
		lines.append(_signature(method))
	for declared in ClassDB.class_get_signal_list(type, true):
		lines.append("%s signal(%s)" % [declared.name, ", ".join(declared.args.map(_argument))])
	for property in ClassDB.class_get_property_list(type, true):
		if not property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
			var default := " = " + _literal(sample.get(property.name)) if sample else ""
			lines.append(_argument(property) + default)
	if sample is Node:
		sample.free()
	return lines


func _sample(type: StringName) -> Object:
	if Engine.has_singleton(type):
		return Engine.get_singleton(type)
	var is_managed := ["Node", "RefCounted"].any(
		func(base): return ClassDB.is_parent_class(type, base)
	)
	return ClassDB.instantiate(type) if is_managed and ClassDB.can_instantiate(type) else null


func _signature(method: Dictionary) -> String:
	var arguments: Array = method.args.map(_argument)
	for back in range(1, method.default_args.size() + 1):
		arguments[-back] += " = " + _literal(method.default_args[-back])
	return "%s(%s) -> %s" % [method.name, ", ".join(arguments), _type(method["return"])]


func _argument(info: Dictionary) -> String:
	return "%s: %s" % [info.name, _type(info)]


func _type(info: Dictionary) -> String:
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return info["class_name"] if info["class_name"] else type_string(info.type)


func _literal(value) -> String:
	return var_to_str(value).replace("\n", "")

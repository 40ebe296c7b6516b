extends WSRFTest


func test_every_class_and_member_has_help():
	timeout_seconds = 180
	var dump := start_godot("res://", ["--dump-extension-api-with-docs"])
	assert_eq(await dump.finished(), 0)
	var api = JSON.parse_string(FileAccess.get_file_as_string("res://extension_api.json"))
	var ours: Array = api.classes.filter(func(type): return type.api_type == "extension")
	assert_has(ours.map(func(type): return type.name), "RestSite")

	var silent := []
	for type in ours:
		if not type.get("brief_description") and not type.get("description"):
			silent.append(type.name)
		var accessors := []
		for property in type.get("properties", []):
			accessors.append_array([property.get("getter"), property.get("setter")])
		for kind in ["constants", "properties", "methods", "signals"]:
			for member in type.get(kind, []):
				if not member.get("description") and member.name not in accessors:
					silent.append("%s.%s" % [type.name, member.name])
	assert_eq(silent, [])

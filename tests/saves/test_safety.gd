extends "saves_test.gd"
## No code is ever loaded from a save, and only captured properties are written.

const OUTSIDE := """
extends Resource
static func _static_init():
	Engine.set_meta("ran", true)
"""


func before_each():
	await start_level()
	write_file("user://outside.gd", OUTSIDE)
	var scene := """[gd_scene format=3]
[ext_resource type="Script" path="user://outside.gd" id="1"]
[node name="Outside" type="Node2D"]
metadata/code = ExtResource("1")
"""
	write_file("user://outside.tscn", scene)


func after_each():
	assert_false(Engine.has_meta("ran"), "code from outside the game ran")


## Loads a save in which A has these changes, and its health.
func load_with(changes: Dictionary, warnings: Array) -> void:
	await save_health(1)
	var text := JSON.stringify(changes).trim_prefix("{").trim_suffix("}")
	tamper('"health":1', '"health":2,' + text)
	await ends_warning(WSRF.quick_load(), warnings)
	assert_eq(node("A").health, 2, "the rest applies")


func ways_outside(file: String) -> Array:
	var absolute := ProjectSettings.globalize_path("user://" + file)
	var climbing := "res://" + "../".repeat(30) + absolute.trim_prefix("/")
	return ["user://" + file, absolute, climbing, "user://%s::1" % file]


func test_a_script_or_asset_outside_the_game_is_not_loaded():
	for path in ways_outside("outside.gd"):
		var script := {"file": {"path": path, "uid": path}}
		var values := [
			{"Asset": script.file},
			{"Object": [], "class": "Resource", "script": script},
			{"Array": [], "values": {"type": TYPE_OBJECT, "class": "Resource", "script": script}},
		]
		for value in values:
			await load_with({"value": value}, ["not a file of this game"])
			assert_eq(node("A").value, null)


func test_a_spawned_scene_outside_the_game_is_not_loaded():
	add(load("res://saves/game/loot.tscn").instantiate())
	await frames(2)
	await ends(WSRF.quick_save())
	tamper("res://saves/game/loot.tscn", "user://outside.tscn")
	tamper("uid://b7sv1lt5n3xpa", "")
	var result: WSRFResult = await WSRF.quick_load().wait()
	assert_has(str(result.warnings), "outside.tscn")
	assert_eq([node("Loot"), node("Outside")], [null, null])


func test_a_level_outside_the_game_is_not_loaded():
	await ends(WSRF.activate_site(node("Fire")))
	expect_error("not in the game")
	tamper(LEVEL, "user://outside.tscn")
	assert_eq((await WSRF.quick_load().wait()).code, "world_missing")


func test_a_thumbnail_outside_the_game_is_dropped():
	node("Fire/Site").thumbnail = SWORD
	await ends(WSRF.activate_site(node("Fire")))
	assert_eq(WSRF.list_saves()[0].thumbnail, SWORD)
	tamper(SWORD, "user://outside.tscn")
	assert_eq(WSRF.list_saves()[0].thumbnail, "")
	await ends(WSRF.quick_load())
	assert_ne(WSRF.get_sites()[0].thumbnail, "user://outside.tscn")


func test_only_classes_that_are_mere_data_are_made():
	for name in ["GDScript", "PackedScene", "Node", "Thread", "Expression", "Animation", "Shader"]:
		var object := {"Object": ["script/source", "String:" + OUTSIDE], "class": name}
		await load_with({"value": object}, ["may not make a " + name])
	var script := {"file": {"path": "res://saves/game/score.gd"}}
	var disguised := {"Object": [], "class": "Resource", "script": script}
	await load_with({"value": disguised}, ["may not make a Node"])


func test_only_captured_properties_are_written():
	var script := {"Asset": {"path": "res://saves/game/score.gd"}}
	var properties := ["script", script, "resource_path", "String:" + LEVEL]
	await load_with({"value": {"Object": properties, "class": "Resource"}}, ["script", "_path"])
	assert_eq([node("A").value.get_script(), node("A").value.resource_path], [null, ""])
	await load_with({"script": script, "scene_file_path": "String:x"}, ["script", "_path"])
	assert_eq([node("A").get_script(), node("A").scene_file_path], [Holder, ""])


func test_a_value_that_makes_no_sense_is_skipped():
	var values := [
		"Vector2:1",
		"PackedVector3Array:1,2",
		"Again:7",
		{"Array": ["String:x"], "values": {"type": TYPE_INT}},
		{"Array": [], "values": {"type": 200}},
		{"Array": [], "values": {"type": TYPE_OBJECT, "class": "Nothing"}},
		{"Object": [], "class": "Shape2D"},
		{"Object": [], "script": {"file": {"path": LEVEL}}},
		{"Object": [], "script": {"file": {"path": "res://saves/game/item.gd"}, "inner": ["Gone"]}},
	]
	for value in values:
		await load_with({"value": value}, ["value"])
		assert_eq(node("A").value, null)

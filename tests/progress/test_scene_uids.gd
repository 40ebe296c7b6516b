extends "res://world/base.gd"
## A level's code adds a room, a boss and a rest site, whose scenes then gain or lose their UIDs.

const LEVEL := """
	@export var scenes := []
	func _ready():
		var room = load(scenes[0]).instantiate()
		add_child(room)
		for path in scenes.slice(1):
			room.add_child(load(path).instantiate())
"""
const WHOLE := {"boss": null, "hero": 300.0, "sites": 1, "target": "Fire"}

var scenes := []
var path: String


func before_each():
	scenes = [
		scene(make("Node2D", "Room")),
		scene(actor("Boss", BOSS)),
		scene(actor("Fire", SHORTCUT, {position = Vector2(300, 0)}, [make("RestSite", "RestSite")]))
	]
	var hero := make("Node2D", "Hero")
	hero.add_to_group("player", true)
	var sign_post := actor("Sign", SHORTCUT, {script = "var target: Node"})
	path = level([hero, sign_post], {script = LEVEL, scenes = scenes})


func new_uids() -> Array:
	return scenes.map(func(_scene): return ResourceUID.id_to_text(ResourceUID.create_id()))


## Gives each scene's path its UID, or none. With `in_files` off, the engine finds a file by its UID
## but not the UID of a file, as in an export of Godot 4.5.
func give(uids: Array, in_files := true) -> Dictionary:
	var known := {}
	var list := ""
	for index in scenes.size():
		var lines := FileAccess.get_file_as_string(scenes[index]).split("\n")
		var uid: String = uids[index] if uids else ""
		lines[0] = "[gd_scene format=3%s]" % (' uid="%s"' % uid if uid and in_files else "")
		write_file(scenes[index], "\n".join(lines))
		if uid:
			known[uid] = scenes[index]
			list += "%s %s\n" % [uid, scenes[index]]
	if not in_files:
		write_file("res://addons/wsrf/uids.txt", list)
	return known


func after_each():
	DirAccess.remove_absolute("res://addons/wsrf/uids.txt")


func _register(uids: Dictionary) -> void:
	for uid in uids:
		ResourceUID.add_id(ResourceUID.text_to_id(uid), uids[uid])


func _play(uids: Dictionary, level_path: String) -> Dictionary:
	_register(uids)
	await open_scene(level_path)
	here("Sign").target = here("Room/Fire")
	await kill("Room/Boss")
	await WSRF.rest(here("Room/Fire")).wait()
	return WSRF.build_save_data()


func _continue(uids: Dictionary, data: Dictionary) -> Dictionary:
	_register(uids)
	assert_true((await WSRF.apply_save_data(data).wait()).ok)
	var result = await WSRF.respawn().wait()
	assert_true(result.ok, result.message)
	return {
		"boss": here("Room/Boss"),
		"hero": here("Hero").position.x,
		"sites": WSRF.build_save_data().sites.size(),
		"target": str(here("Sign").target.name),
	}


func saved_with(uids: Dictionary) -> Dictionary:
	var data: Dictionary = await in_new_process("_play", [uids, path])
	assert_has(data.sites[0].id.key, uids.keys().back() if uids else scenes.back())
	return data


func test_scenes_gain_uids():
	var data := await saved_with(give([]))
	assert_eq(await in_new_process("_continue", [give(new_uids()), data]), WHOLE)


func test_scenes_lose_their_uids_or_get_others():
	var data := await saved_with(give(new_uids()))
	assert_eq(await in_new_process("_continue", [give([]), data]), WHOLE)
	assert_eq(await in_new_process("_continue", [give(new_uids()), data]), WHOLE)


func test_scenes_lose_uids_that_an_older_save_does_not_list():
	var data := await saved_with(give(new_uids()))
	assert_true(data.erase("scenes"))
	assert_eq(await in_new_process("_continue", [give([]), data]), WHOLE)


func test_an_exports_list_stands_in_for_the_engine():
	var data := await saved_with(give(new_uids(), false))
	assert_eq(data.scenes.size(), 3)

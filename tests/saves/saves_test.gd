extends WSRFTest
## What the tests of saving share: a small level, and ways to save, load and tamper.

const Holder := preload("game/holder.gd")
const Item := preload("game/item.gd")
const LEVEL := "res://level.tscn"
const FILE := "user://wsrf/quick.json"
const SWORD := "res://saves/game/sword.tres"


func make_actor(title: String, preset := StateComponent.PRESET_BREAKABLE_PROP) -> Node2D:
	var actor := Holder.new()
	actor.name = title
	var state := StateComponent.new()
	state.name = "State"
	state.behavior_preset = preset
	state.stable_id = title.to_lower()
	actor.add_child(state)
	return actor


func make_site(title: String, preset := RestSite.PRESET_BONFIRE) -> Node2D:
	var actor := make_actor(title, StateComponent.PRESET_PERMANENT_SHORTCUT)
	var site := RestSite.new()
	site.name = "Site"
	site.apply_preset(preset)
	site.display_name = title
	actor.add_child(site)
	actor.position = Vector2(500, 0)
	return actor


func make_player() -> Node2D:
	return make_actor("Player", StateComponent.PRESET_PLAYER)


func write_level(nodes: Array, path := LEVEL) -> String:
	var root := Node2D.new()
	root.name = path.get_file().get_basename().capitalize()
	for child in nodes:
		root.add_child(child)
	return write_scene(path, root)


## A level with the actors A and B, a player and a bonfire.
func start_level() -> void:
	var nodes := [make_actor("A"), make_actor("B"), make_player(), make_site("Fire")]
	await open_scene(write_level(nodes))


func node(path: String) -> Node:
	return get_tree().current_scene.get_node_or_null(path)


func ends(ticket: WSRFTicket, code := "ok", status := WSRFResult.STATUS_SUCCEEDED) -> WSRFResult:
	var result: WSRFResult = await ticket.wait()
	assert_eq([result.code, result.status], [code, status], result.message + str(result.warnings))
	return result


## Asserts success with a warning that contains each of `texts`, and no other.
func ends_warning(ticket: WSRFTicket, texts: Array) -> void:
	var result := await ends(ticket, "ok", WSRFResult.STATUS_SUCCEEDED_WITH_WARNINGS)
	assert_eq(result.warnings.size(), texts.size(), str(result.warnings))
	for text in texts:
		assert_has("\n".join(result.warnings), text)


func save_health(health: int, slot := "") -> void:
	node("A").health = health
	await ends(WSRF.quick_save(slot))


func loaded_health(slot := "") -> int:
	node("A").health = -1
	await ends(WSRF.quick_load(slot))
	return node("A").health


func kept_slots() -> Array:
	var kept := Array(WSRF.list_saves()).filter(func(info): return info.kept)
	return kept.map(func(info): return info.slot)


func saved_text(path := FILE) -> String:
	return FileAccess.get_file_as_string(path)


func write_bytes(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


## Replaces text that must be in the save.
func tamper(old: String, new: String) -> void:
	assert_has(saved_text(), old)
	write_file(FILE, saved_text().replace(old, new))


## Equal bit for bit, in the types of collections and in the order of keys.
func assert_identical(actual: Array, expected: Array, note := "") -> void:
	assert_eq(actual.size(), expected.size(), note)
	for index in mini(actual.size(), expected.size()):
		if var_to_bytes(actual[index]) != var_to_bytes(expected[index]):
			fail("%s: expected %s, got %s" % [note, [expected[index]], [actual[index]]])

extends "saves_test.gd"
## A save from one version of a game is loaded by the next.

const OLD_GUARD := """
extends Node2D
var health := 100
var speed := 1
var mood := 0
var coins := 0
var gone := 0
var keys := []
"""
const NEW_GUARD := """
extends Node2D
var health := 100
var speed := 2
var mood := "calm"
var coins := 0.0
var keys: Array[StringName] = []
"""
const UID := "uid://bq4sv1upd8ab"
const MOVED := "res://moved/keep.tscn"


func guard(title: String) -> Node2D:
	var actor := make_actor(title)
	actor.set_script(load("res://guard.gd"))
	return actor


## Lists the level's UID as the editor does, for the processes that start from now on.
func give_uid(path: String) -> void:
	var cache := FileAccess.open("res://.godot/uid_cache.bin", FileAccess.READ_WRITE)
	var count := cache.get_32()
	cache.seek(0)
	cache.store_32(count + 1)
	cache.seek_end()
	cache.store_64(ResourceUID.text_to_id(UID))
	cache.store_pascal_string(path)


func test_a_save_outlives_an_update_of_its_level():
	write_file("res://guard.gd", OLD_GUARD)
	var old := ["Hurt", "Killed", "Cut"].map(guard) + [make_player(), make_site("Fire")]
	give_uid(write_level(old, "res://castle.tscn"))
	await in_new_process("play_the_old_version")

	var new := ["Added", "Hurt", "Killed"].map(guard) + [make_player(), make_site("Fire")]
	new[1].name = "Renamed"
	give_uid(write_level(new, MOVED))
	write_file("res://guard.gd", NEW_GUARD)
	DirAccess.remove_absolute("res://castle.tscn")
	await in_new_process("play_the_new_version")


func play_the_old_version():
	await open_scene("res://castle.tscn")
	var changes := {health = 30, mood = 2, coins = 5, gone = 1, keys = ["iron"]}
	for property in changes:
		node("Hurt").set(property, changes[property])
	node("Killed").free()
	node("Cut").health = 77
	await ends(WSRF.activate_site(node("Fire")))


func play_the_new_version():
	expect_warning('"mood" was skipped')
	expect_warning('"gone" was skipped')
	assert_true((await WSRF.quick_load().wait()).ok)
	assert_eq(get_tree().current_scene.scene_file_path, MOVED)
	var hurt := node("Renamed")
	assert_eq([hurt.health, hurt.coins, hurt.keys], [30, 5.0, [&"iron"]])
	assert_eq([hurt.speed, hurt.mood], [2, "calm"], "the designer's edits reach the old save")
	assert_eq([node("Killed"), node("Added").health], [null, 100])
	assert_eq(node("Player").position, node("Fire").position)
	await ends(WSRF.quick_save())
	assert_has(saved_text(), '"health":77', "the record of an actor that is not there is kept")


func test_a_level_that_gains_a_uid_is_known_by_its_path():
	await open_scene(write_level([make_actor("A"), make_player()], "res://late.tscn"))
	await save_health(3)
	give_uid("res://late.tscn")
	assert_eq(await in_new_process("continue_the_game"), [3, UID])


func continue_the_game():
	await ends(WSRF.quick_load())
	return [node("A").health, WSRF.get_current_world_id()]


func test_a_level_that_moves_with_no_uid_is_found_through_the_redirects():
	await start_level()
	node("A").value = node("B")
	node("A").health = 3
	await ends(WSRF.activate_site(node("Fire")))
	await open_scene("res://runner/empty.tscn")
	DirAccess.rename_absolute(LEVEL, "res://new.tscn")
	ProjectSettings.set_setting("wsrf/worlds/redirects", {LEVEL: "between", "between": LEVEL})
	expect_error("has a cycle")
	assert_eq((await WSRF.quick_load().wait()).code, "redirect_cycle")
	var redirects := {LEVEL: "between", "between": "res://new.tscn"}
	ProjectSettings.set_setting("wsrf/worlds/redirects", redirects)
	assert_eq(await continue_the_game(), [3, "res://new.tscn"])
	assert_eq(node("A").value, node("B"))


func test_the_records_of_a_world_that_is_switched_off_are_kept():
	await open_scene(write_level([make_actor("A")], "res://extra.tscn"))
	node("A").health = 6
	await start_level()
	await save_health(1)
	DirAccess.rename_absolute("res://extra.tscn", "res://extra.off")
	await in_new_process("load_and_save")
	DirAccess.rename_absolute("res://extra.off", "res://extra.tscn")
	await ends(WSRF.new_game())
	await ends(WSRF.quick_load())
	await open_scene("res://extra.tscn")
	assert_eq(node("A").health, 6)


func load_and_save():
	await ends(WSRF.quick_load())
	await ends(WSRF.quick_save())


func test_an_item_that_an_update_removed_leaves_the_rest_of_the_inventory():
	await start_level()
	node("A").value = [load(SWORD), "rope"]
	await save_health(1)
	tamper("uid://c8sv1swd4k2mq", "")
	tamper("sword.tres", "removed.tres")
	await ends_warning(WSRF.quick_load(), ["removed.tres"])
	assert_eq(node("A").value, [null, "rope"])


func test_an_asset_is_found_by_its_uid():
	await start_level()
	node("A").value = load(SWORD)
	await save_health(1)
	tamper("sword.tres", "where_it_was.tres")
	node("A").value = null
	await ends(WSRF.quick_load())
	assert_eq(node("A").value.title, "Sword")


func test_a_checkpoint_that_is_gone_fails_with_the_data_loaded():
	await start_level()
	node("A").health = 3
	await ends(WSRF.activate_site(node("Fire")))
	write_level([make_actor("A"), make_player()])
	assert_eq(await in_new_process("load_in_vain"), ["site_missing", ["site_missing"], 3])
	DirAccess.remove_absolute(LEVEL)
	assert_eq(await in_new_process("load_in_vain"), ["world_missing", ["world_missing"], 3])


func load_in_vain():
	expect_error("_missing")
	var hook := "var codes = []\nfunc _handle_travel_failure(result): codes.append(result.code)"
	WSRF.bridge = write_script("res://bridge.gd", hook).new()
	ProjectSettings.set_setting("wsrf/operations/timeout_seconds", 2.0)
	var result: WSRFResult = await WSRF.quick_load().wait()
	var data := JSON.stringify(WSRF.build_save_data())
	return [result.code, WSRF.bridge.codes, int(data.get_slice('"health":', 1).left(1))]

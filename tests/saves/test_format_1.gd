extends "saves_test.gd"
## `format_1/save.json` is a real file: what `play` saved in the first release. It must always load.

const Samples := preload("samples.gd")
const Thing := preload("format_1/thing.gd")
const Drop := preload("format_1/drop.tscn")
const KEEP := "res://saves/format_1/keep.tscn"
const CELLAR := "res://saves/format_1/cellar.tscn"


func test_the_first_format_still_loads():
	write_file(FILE, saved_text("res://saves/format_1/save.json"))
	var info := WSRF.list_saves()[0]
	assert_eq([info.world_name, info.site_name, info.game_version], ["Keep", "Fire", "1.0"])
	await load_and_check()


func test_the_same_game_saved_today_loads_the_same():
	await play()
	# Stays under target/engine, for whoever needs a real file of today's format.
	write_file("res://today.json", saved_text())
	await in_new_process("load_and_check")


func play():
	ProjectSettings.set_setting("application/config/version", "1.0")
	await open_scene(CELLAR)
	var toad: String = node("Toad/State").get_scoped_id()
	for title in ["Rat", "Bat", "Toad"]:
		node(title).free()
	await open_scene(KEEP)
	await ends(WSRF.reset_actor(toad))
	await ends(WSRF.discover_site(node("Shrine")))
	node("Player").coins = 5
	await ends(WSRF.rest(node("Fire")))
	node("Player").coins = 12
	node("Enemy").free()
	node("Boss").free()
	node("Pickup/State").mark_consumed()
	node("Pickup").hide()
	node("Rebased").health = 50
	node("Rebased/State").recapture_initial_state()
	node("Rebased").health = 20
	var policy: WSRFResetPolicy = node("Edited/State").get_reset_policy()
	policy.reset_reasons = ["Moon"]
	policy.persistence = StateComponent.PERSISTENCE_ONE_SHOT
	node("Edited/State").set_reset_policy(policy)
	node("Edited/State").set_region_membership(["Tower"])
	break_the_crate()
	fill_the_values()
	var drop := Drop.instantiate()
	drop.value = "gem"
	add(drop)
	await frames(2)
	drop.position = Vector2(7, 8)
	await ends(WSRF.quick_save())


func break_the_crate():
	node("Crate").hooked = 21
	node("Crate").add_to_group("broken")
	node("Crate").set_meta("by", &"axe")
	node("Crate/Lid").free()
	node("Crate/Body").material.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	node("Crate/Fuse").start(1000)
	node("Crate").value = [node("Crate/Body"), node("Crate/Body").material]


func fill_the_values():
	var first := Thing.Note.new()
	var last := first
	for index in 30:
		last.next = Thing.Note.new()
		last = last.next
		last.text = str(index)
	node("Values").notes.append_array([first, last])
	var shape := CircleShape2D.new()
	shape.radius = 3
	var nodes := [node("Crate"), node("Fire/Site"), node("."), get_tree().root]
	node("Values").value = [Samples.plain(), nodes, Drop, shape]


func load_and_check():
	await ends(WSRF.quick_load())
	assert_eq([node("Player").coins, node("Player").position], [12, Vector2(500, 0)])
	assert_eq(WSRF.get_checkpoint(), node("Fire/Site").get_site_id())
	assert_eq(WSRF.get_site_state(node("Shrine")), RestSite.STATE_DISCOVERED)
	assert_eq([node("Enemy"), node("Boss"), node("Rebased").health], [null, null, 20])
	assert_eq([node("Pickup").visible, node("Pickup/State").is_consumed()], [false, true])
	assert_eq([node("Drop").value, node("Drop").position], ["gem", Vector2(7, 8)])
	var edited: StateComponent = node("Edited/State")
	assert_eq([Array(edited.regions), Array(edited.reset_reasons)], [["Tower"], ["Moon"]])
	assert_eq(edited.persistence, StateComponent.PERSISTENCE_ONE_SHOT)
	check_the_crate()
	check_the_values()
	await open_scene(CELLAR)
	assert_eq([node("Rat") != null, node("Bat") != null, node("Toad") != null], [true, false, true])
	await open_scene(KEEP)
	await ends(WSRF.reset_region("*"))
	assert_eq([node("Enemy").health, node("Boss"), node("Rebased").health], [100, null, 50])
	await ends(WSRF.respawn())
	assert_eq([node("Player").coins, node("Boss") != null, node("Drop")], [5, true, null])
	await open_scene(CELLAR)
	assert_eq(node("Bat"), null)


func check_the_crate():
	var crate := node("Crate")
	assert_eq([crate.hooked, crate.is_in_group("broken"), crate.get_meta("by")], [21, true, &"axe"])
	assert_eq([node("Crate/Lid"), node("Crate/Fuse").is_stopped()], [null, false])
	assert_eq(node("Crate/Body").material.blend_mode, CanvasItemMaterial.BLEND_MODE_ADD)
	assert_eq(crate.value, [node("Crate/Body"), node("Crate/Body").material])


func check_the_values():
	var values: Array = node("Values").value
	assert_identical(values[0], Samples.plain())
	assert_eq(values[1], [node("Crate"), node("Fire/Site"), node("."), get_tree().root])
	assert_eq([values[2], values[3].radius], [Drop, 3.0])
	var note: Thing.Note = node("Values").notes[0]
	for index in 30:
		note = note.next
		assert_eq(note.text, str(index))
	assert_eq(node("Values").notes[1], note)

extends WSRFTest
## What Set Up Game's Apply does to files, with proposals that are made here.
# needs: editor-code

const Changes := preload("res://addons/wsrf/editor/apply/changes.gd")
const Plan := preload("res://addons/wsrf/editor/apply/plan.gd")
const Proposal := preload("res://addons/wsrf/editor/evidence/proposal.gd")
const BAT := """[gd_scene load_steps=2 format=3 uid="uid://c4batbatbat"]

; A comment with a " in it.
[sub_resource type="CircleShape2D" id="1"]

[node name="Bat" type="CharacterBody2D"]

[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")

[node name="Sign é" type="Label" parent="."]
text = "Say \\"hi\\"
[node name=\\"Not\\" parent=\\".\\"]
[connection]"

[connection signal="ready" from="." to="Shape" method="hide"]
"""
const HERO := "extends Node2D\n\nfunc die():\n    get_tree().reload_current_scene() # Again.\n"

var game := "res://game_%d/" % Time.get_ticks_usec()


func before_each():
	DirAccess.remove_absolute(Changes.journal())
	write_file(game + "bat.tscn", BAT)


func after_each():
	write_file(game + ".gdignore", "")


func propose(file, role, node := ".", values := {}):
	var proposal = Proposal.new(game + file, node, role, true, "Because.")
	proposal.values = values
	return proposal


func death_line(file):
	var proposal = propose(file, "death_line", "die")
	proposal.line = 4
	proposal.old_text = "    get_tree().reload_current_scene() # Again."
	proposal.new_text = "    WSRF.report_death() # Again."
	return proposal


func apply(proposals):
	return Array(Plan.new(Array(proposals, TYPE_OBJECT, "RefCounted", Proposal)).apply())


func read(file):
	return FileAccess.get_file_as_bytes(game + file)


func text(file):
	return read(file).get_string_from_utf8()


func fresh(file):
	var mode = ResourceLoader.CACHE_MODE_IGNORE_DEEP
	return add(ResourceLoader.load(game + file, "", mode).instantiate())


func components(node):
	return node.find_children("*", "StateComponent", true, false)


## A scene that uses `bat.tscn` as the resource "1".
func with_bats(file, nodes):
	var head = '[gd_scene format=3]\n\n[ext_resource type="PackedScene" path="%sbat.tscn" id="1"]\n\n'
	write_file(game + file, head % game + "\n\n".join(nodes) + "\n")


func cave(more := []):
	var bat = '[node name="%s" parent="." instance=ExtResource("1")]'
	with_bats("cave.tscn", ['[node name="Cave" type="Node2D"]', bat % "A", bat % "B"] + more)


func test_a_role_adds_one_block_and_keeps_every_other_byte():
	for ending in ["\n", "\r\n"]:
		write_file(game + "bat.tscn", BAT.replace("\n", ending))
		assert_eq(apply([propose("bat.tscn", "enemy", ".", {dies_when = "not visible"})]), [])
		var after = text("bat.tscn")
		var start = after.find('[node name="StateComponent"')
		var block = after.substr(start, after.find("[connection signal") - start)
		assert_eq(after.replace(block, ""), BAT.replace("\n", ending))
		assert_eq(block.count("\n"), block.count(ending))
		var component = fresh("bat.tscn").get_child(-1)
		assert_eq(component.behavior_preset, StateComponent.PRESET_ENEMY)
		assert_eq(component.dies_when, "not visible")


func test_each_role_loads_as_its_preset_with_its_values():
	for role in Proposal.PRESETS:
		write_file(game + "bat.tscn", BAT)
		# This is the class's default, which most presets overwrite.
		var memory = ClassDB.class_get_property_default_value("StateComponent", "memory")
		assert_eq(apply([propose("bat.tscn", role, "Sign é", {memory = memory})]), [])
		var wanted = StateComponent.new()
		wanted.behavior_preset = Proposal.PRESETS[role]
		wanted.memory = memory
		var root = fresh("bat.tscn")
		for property in ["behavior_preset", "memory", "persistence", "reset_reasons", "is_player"]:
			assert_eq(
				root.get_node("Sign é/StateComponent").get(property), wanted.get(property), role
			)
		wanted.free()
		root.free()


func test_placed_instances_are_told_apart_and_come_back():
	cave()
	assert_eq(apply([propose("cave.tscn", "level"), propose("bat.tscn", "enemy")]), [])
	var level = await open_scene(game + "cave.tscn")
	var ids = components(level).map(func(component): return component.get_scoped_id())
	assert_eq(ids.size(), 2)
	assert_ne(ids[0], ids[1])
	assert_true(level.get_child(-1) is WSRFWorld)
	level.get_node("B").free()
	await WSRF.reset_region("*").wait()
	assert_true(level.has_node("B"))


func test_what_is_marked_is_left_alone():
	cave()
	var proposals = [propose("bat.tscn", "enemy"), propose("cave.tscn", "level")]
	apply(proposals)
	var before = [read("bat.tscn"), read("cave.tscn")]
	assert_eq(apply(proposals + [propose("cave.tscn", "boss", "A")]), [])
	assert_eq([read("bat.tscn"), read("cave.tscn")], before)


func test_a_scene_that_inherits_or_instances_a_marked_one_gets_no_second_component():
	with_bats("king.tscn", ['[node name="King" instance=ExtResource("1")]'])
	with_bats("pup.tscn", ['[node name="Pup" instance=ExtResource("1")]'])
	cave()
	var pup = read("pup.tscn")
	var proposals = [
		propose("king.tscn", "boss"),
		propose("pup.tscn", "enemy"),
		propose("cave.tscn", "boss", "A"),
		propose("bat.tscn", "enemy", ".", {dies_when = "not visible"}),
	]
	assert_eq(apply(proposals), [])
	assert_eq(read("pup.tscn"), pup)
	var king = components(fresh("king.tscn"))
	assert_eq(king.map(func(it): return it.behavior_preset), [StateComponent.PRESET_BOSS])
	assert_eq(king[0].dies_when, "")
	var presets = components(fresh("cave.tscn")).map(func(it): return it.behavior_preset)
	assert_eq(presets, [StateComponent.PRESET_BOSS, StateComponent.PRESET_ENEMY])
	assert_has(text("cave.tscn"), '\n\n[editable path="A"]\n')


func test_an_instance_that_was_marked_by_hand_gets_no_second_component():
	var own = '[node name="Mine" type="StateComponent" parent="%s"]\nstable_id = "mine"'
	cave([own % "B"])
	with_bats("king.tscn", ['[node name="King" instance=ExtResource("1")]', own % "."])
	var plan = Plan.new([propose("bat.tscn", "enemy")])
	assert_eq(Array(plan.apply()), [])
	assert_has(plan.notes()[0], "marked singly")
	assert_eq(plan.changes.files.keys(), [game + "cave.tscn"])
	var level = fresh("cave.tscn")
	assert_eq(components(level), [level.get_node("A/StateComponent"), level.get_node("B/Mine")])


func test_a_site_is_whole_and_may_leave_interaction_to_the_game():
	cave()
	assert_eq(apply([propose("cave.tscn", "site", "A", {built_in_interaction = false})]), [])
	var site = fresh("cave.tscn").get_node("A/RestSite")
	assert_false(site.built_in_interaction)
	assert_true(site.get_node(site.proximity_area).get_child(0).shape is Shape2D)
	assert_true(site.get_node(site.respawn_point) is Marker2D)
	assert_eq(site.get_problems().size(), 0)
	assert_true(text("cave.tscn").find('"RestSite"') < text("cave.tscn").find('"B"'))


func test_a_site_uses_the_component_that_is_there():
	cave(
		['[node name="Mine" type="StateComponent" parent="B"]\nstable_id = "mine"\npersistence = 2']
	)
	var before = text("cave.tscn")
	assert_eq(apply([propose("cave.tscn", "site", "B")]), [])
	var found = components(fresh("cave.tscn"))
	assert_eq(
		found.map(func(it): return [it.stable_id, it.persistence]),
		[["mine", StateComponent.PERSISTENCE_PERSISTENT]]
	)
	assert_false("editable" in text("cave.tscn"))
	write_file(game + "cave.tscn", text("cave.tscn") + "\n")
	assert_eq(Array(Changes.last().take_back()), [])
	assert_eq(text("cave.tscn"), before + "\n")


func test_a_binary_scene_stays_binary_and_keeps_its_uid():
	var path = game + "bat.scn"
	for flags in [0, ResourceSaver.FLAG_COMPRESS]:
		ResourceSaver.save(load(game + "bat.tscn"), path, flags)
		var uid = ResourceUID.create_id()
		ResourceSaver.set_uid(path, uid)
		var magic = read("bat.scn").slice(0, 4)
		assert_eq(apply([propose("bat.scn", "trap")]), [])
		assert_eq(read("bat.scn").slice(0, 4), magic)
		assert_has(header_of("bat.scn", flags != 0).hex_encode(), hex_of(uid))
		var root = fresh("bat.scn")
		assert_eq(root.get_node("StateComponent").behavior_preset, StateComponent.PRESET_TRAP)
		assert_true(root.get_node("Shape").shape is CircleShape2D)


func header_of(file, is_compressed):
	if not is_compressed:
		return read(file).slice(0, 80)
	FileAccess.open("user://c", FileAccess.WRITE).store_buffer(
		"GCPF".to_ascii_buffer() + read(file).slice(4)
	)
	return FileAccess.open_compressed("user://c", FileAccess.READ).get_buffer(80)


func hex_of(number):
	return PackedInt64Array([number]).to_byte_array().hex_encode()


func test_a_death_line_is_the_only_change_in_its_script():
	for source in [HERO, "\uFEFF" + HERO.replace("\n", "\r\n"), "# It has moved.\n" + HERO]:
		write_file(game + "hero.gd", source)
		assert_eq(apply([death_line("hero.gd")]), [])
		var wanted = source.replace("get_tree().reload_current_scene", "WSRF.report_death")
		assert_eq(read("hero.gd"), wanted.to_utf8_buffer())


func test_settings_and_autoloads_change_only_their_lines():
	var original = FileAccess.get_file_as_string("res://project.godot")
	var start = '; Mine.\r\n[wsrf]\r\nsave/autoloads=PackedStringArray("Old")\r\n\r\n[z]\r\na=1'
	write_file("res://project.godot", start)
	var autosave = propose("", "setting", "wsrf/save/autosave", {"wsrf/save/autosave": 3})
	assert_eq(apply([propose("a.gd", "autoload", "New"), autosave]), [])
	var wanted = start.replace('"Old")', '"Old", "New")\r\nsave/autosave=3')
	assert_eq(FileAccess.get_file_as_string("res://project.godot"), wanted)
	write_file("res://project.godot", "config_version=5\n")
	apply([autosave])
	wanted = "config_version=5\n\n[wsrf]\n\nsave/autosave=3\n"
	assert_eq(FileAccess.get_file_as_string("res://project.godot"), wanted)
	write_file("res://project.godot", original)


func test_one_fault_leaves_every_file_as_it_was():
	cave()
	write_file(game + "hero.gd", "extends Node\n")
	FileAccess.set_unix_permissions(game + "cave.tscn", FileAccess.UNIX_READ_OWNER)
	var faults = {
		"cave.tscn is read-only": propose("cave.tscn", "level"),
		"cave.tscn, Gone: the scene has no such node": propose("cave.tscn", "enemy", "Gone"),
		"gone.tscn is gone": propose("gone.tscn", "enemy"),
		"hero.gd, line 4, is no longer": death_line("hero.gd"),
	}
	for message in faults:
		assert_has(str(apply([propose("bat.tscn", "enemy"), faults[message]])), message)
		assert_eq(text("bat.tscn"), BAT)
		assert_eq(Changes.last(), null)


func test_it_is_taken_back_in_one_step():
	cave()
	write_file(game + "hero.gd", HERO)
	var files = ["bat.tscn", "cave.tscn", "hero.gd"]
	var before = files.map(read)
	apply([propose("bat.tscn", "enemy"), propose("cave.tscn", "site", "A"), death_line("hero.gd")])
	assert_ne(files.map(read), before)
	assert_eq(Array(Changes.last().take_back()), [])
	assert_eq(files.map(read), before)
	assert_eq(Changes.last(), null)


func test_later_work_in_the_same_files_outlasts_taking_it_back():
	cave()
	write_file(game + "hero.gd", HERO)
	var files = ["bat.tscn", "cave.tscn", "hero.gd"]
	var later = [
		'\n[editable path="Z"]\n', '\n[node name="C" type="Node" parent="."]\n', "# More.\n"
	]
	var wanted = range(3).map(func(at): return text(files[at]) + later[at])
	apply([propose("bat.tscn", "enemy"), propose("cave.tscn", "site", "B"), death_line("hero.gd")])
	for at in 3:
		write_file(game + files[at], text(files[at]) + later[at])
	assert_eq(Array(Changes.last().take_back()), [])
	assert_eq(files.map(text), wanted)


func test_it_is_not_taken_back_from_under_later_work():
	cave()
	apply([propose("bat.tscn", "enemy"), propose("cave.tscn", "site", "B")])
	var applied = [text("bat.tscn"), text("cave.tscn")]
	for later in [
		applied[1] + '\n[node name="C" type="Node" parent="B/RespawnPoint"]\n',
		applied[1].replace('display_name = "B"', 'display_name = "Mine"'),
		applied[1].replace('name="B"', 'name="C"').replace('parent="B', 'parent="C'),
	]:
		write_file(game + "cave.tscn", later)
		assert_has(str(Changes.last().take_back()), "cave.tscn has later changes")
		assert_eq([text("bat.tscn"), text("cave.tscn")], [applied[0], later])

extends "base.gd"
## The player's values, death lines, levels, autoloads and settings.
# needs: editor-code

const RELOAD := "get_tree().reload_current_scene()"


func test_what_the_player_keeps_refills_drops_and_tells():
	var source = """
	signal coins_changed(total)
	var coins := 0
	var souls := 0
	var points_for_a_kill := 5
	var hp := 3
	var max_hp := 3
	func add_coins(amount):
		coins += amount
		coins_changed.emit( coins )
	"""
	thing("ada", WALKER + source)
	var values = proposals().ada.values
	assert_eq(Array(values.persistent_properties), ["coins"])
	assert_eq(Array(values.refilled_properties), ["hp = max_hp"])
	assert_eq(Array(values.dropped_properties), ["souls"])
	assert_eq(Array(values.after_restore), ['emit_signal("coins_changed", coins)'])
	assert_eq(values.dies_when, "hp <= 0")


func test_a_death_is_not_reported_twice():
	var dies = "var hp := 3\n\tfunc hurt():\n\t\thp -= 1\n\t\tif hp <= 0:\n\t\t\t"
	for line in [RELOAD, "WSRF.report_death()"]:
		thing("ada", WALKER + dies + line)
		assert_false("dies_when" in proposals().ada.values, line)
	thing("ada", WALKER + dies + "hide()")
	file("pit.gd", "extends Area2D\nfunc _on_body_entered(_body):\n\t" + RELOAD)
	assert_eq(proposals().ada.values.dies_when, "hp <= 0")


func test_each_way_to_reload_is_replaced():
	var forms = {
		RELOAD + "  # again": "WSRF.report_death()  # again",
		'get_tree().call_deferred("reload_current_scene")': "WSRF.report_death()",
		"get_tree().reload_current_scene.call_deferred()": "WSRF.report_death()",
		"timer.timeout.connect(get_tree().reload_current_scene)":
		"timer.timeout.connect(WSRF.report_death)",
		"get_tree().change_scene_to_file(get_tree().current_scene.scene_file_path)":
		"WSRF.report_death()",
	}
	for form in forms:
		write_file(
			game + "a.gd", "\ufeffextends Node\r\n# %s\r\nfunc die():\r\n  %s\r\n" % [RELOAD, form]
		)
		var found = assert_roles({"a:die": "death_line"})["a:die"]
		assert_eq(
			[found.line, found.old_text, found.new_text], [4, "  " + form, "  " + forms[form]]
		)


func test_only_a_reload_that_a_death_leads_to_is_sure():
	var sources = {
		falls = "func _process(_d):\n\tif position.y > 900:\n\t\t",
		waits = "func die():\n\t$Timer.start()\nfunc _on_timer_timeout() -> void:\n\t",
		manager = "func start_over() -> void:\n\t",
		pause = "func _on_restart_pressed() -> void:\n\t",
		key = 'func _process(_d):\n\tif Input.is_action_pressed("reset"):\n\t\t',
		goal = "func _on_body_entered(_body):\n\t",
		game_over = "func _on_retry_pressed():\n\t",
		other = "func shuffle() -> void:\n\t",
	}
	for title in sources:
		file(title + ".gd", "extends Node2D\n" + sources[title] + RELOAD)
	file("caller.gd", "extends Node\nfunc hit():\n\tif health <= 0:\n\t\tManager.start_over()")
	file("leaves.gd", 'extends Node\nfunc die():\n\tget_tree().change_scene_to_file("@/end.tscn")')
	var ends = 'if lives == 0:\n\t\tget_tree().change_scene_to_file("@/end.tscn")'
	file("ends.gd", "extends Node\nfunc die():\n\t" + ends)
	assert_roles(
		{
			"falls:_process": "death_line",
			"waits:_on_timer_timeout": "death_line",
			"manager:start_over": "death_line",
			"game_over:_on_retry_pressed": "death_line?",
			"other:shuffle": "death_line?",
			"leaves:die": "death_line",
			"ends:die": "death_line?",
		}
	)


func test_a_death_line_in_a_built_in_script():
	var line = '\tget_tree().call_deferred(\\"reload_current_scene\\")'
	var inner = '[sub_resource type="GDScript" id="s"]\n'
	inner += 'script/source = "extends Node\nfunc die():\n%s\n"\n'
	var path = scene("a", ['A Node script=SubResource("s")'], inner % line)
	var found = proposals()["a:die"]
	assert_eq(FileAccess.get_file_as_string(path).split("\n")[found.line - 1], line)
	assert_eq([found.old_text, found.new_text], [line, "\tWSRF.report_death()"])


func test_levels_behind_a_title_screen():
	thing("ada", WALKER)
	thing("cog", TAKEN)
	level("corner", ["cog"])
	level("meadow", ["ada", "corner"])
	level("tests/trial", ["ada"])
	file(
		"start.gd", 'extends Node2D\nfunc go():\n\tget_tree().change_scene_to_file("@/meadow.tscn")'
	)
	scene("start", ["Start Node2D start.gd", "Ground TileMapLayer", "Cog cog.tscn", "Play Button"])
	start_in("start")
	var found = assert_roles(
		{"ada": "player", "cog": "unique_pickup", "meadow": "level", "tests/trial": "level?"}
	)
	assert_has(found.meadow.reason, "start.gd makes it the current scene")
	assert_eq(found["wsrf/game/first_scene"].values.values(), [game + "meadow.tscn"])
	assert_eq(found["wsrf/game/title_scene"].values.values(), [game + "start.tscn"])
	assert_false(found["wsrf/game/continue_on_start"].sure)


func test_levels_under_a_main_scene():
	thing("ada", WALKER)
	thing("bob", HUNTER)
	level("part_1", ["bob"])
	level("part_2", ["bob"])
	var swaps = 'func open_level(n):\n\tadd_child(load("@/part_%d.tscn" % n).instantiate())'
	file("main.gd", "extends Node\n" + swaps)
	scene("main", ["Main Node main.gd", "Ada ada.tscn", "First part_1.tscn"])
	start_in("main")
	ProjectSettings.set_setting("wsrf/save/autosave", 1)
	var found = assert_roles({ada = "player", bob = "enemy", part_1 = "level", part_2 = "level"})
	assert_has(found.part_1.reason, "lies under main.tscn")
	assert_has(found.part_2.reason, "main.gd adds it")
	assert_eq(found["wsrf/game/first_scene"].values.values(), [game + "main.tscn"])
	assert_true(found["wsrf/game/continue_on_start"].sure)
	assert_false("wsrf/game/title_scene" in found)
	assert_false("wsrf/save/autosave" in found, "the designer has set it")


func test_an_arena_that_spawns_its_enemies_is_a_level():
	thing("ada", WALKER)
	thing("bob", HUNTER)
	file("main.gd", "extends Node\nfunc more():\n\tadd_child(foe_scene.instantiate())")
	scene("main", ["Main Node main.gd foe_scene=bob.tscn", "Ada ada.tscn"])
	start_in("main")
	assert_roles({ada = "player", bob = "enemy", main = "level"})


func test_autoloads_that_hold_progress():
	autoload("Purse", "extends Node\nvar gold := 0")
	autoload("Diary", "extends Node\nvar flags := {}\nfunc note(it):\n\tflags[it] = true")
	autoload("Rules", "extends Node\nvar coins_to_win := 5")
	autoload("Sound", "extends Node\nvar volume := 1.0\nfunc mute():\n\tvolume = 0.0")
	autoload("Table", "extends Node\nvar items := {}\nfunc _ready():\n\titems.sword = 1")
	autoload("Misc", "extends Node\nvar mood := 0")
	autoload("Saved", "extends Node\nvar gold := 0")
	file(
		"user.gd",
		"extends Node\nfunc pay():\n\tPurse.gold += 1\n\tSaved.gold += 1\n\tMisc.mood = 2"
	)
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray(["Saved"]))
	assert_roles({Purse = "autoload", Diary = "autoload", Misc = "autoload?"})
	ProjectSettings.set_setting("wsrf/save/autoloads", PackedStringArray())


func test_a_level_that_an_autoload_holds_nodes_of_is_not_opened_anew():
	thing("ada", WALKER)
	level("level", ["ada"])
	start_in("level")
	autoload("Cast", 'extends Node\n@onready var ada = get_tree().get_first_node_in_group("ada")')
	var found = proposals()
	ProjectSettings.set_setting("autoload/Cast", null)
	assert_true(found["wsrf/save/load_on_start"].sure)
	assert_false("wsrf/game/continue_on_start" in found)


func test_a_camera_that_is_left_at_a_death_is_replaced():
	var dies = "@onready var camera = $Camera\n\tfunc die():\n\t\tcamera.reparent(get_parent())"
	thing("ada", WALKER + dies, ["Camera Camera2D"])
	assert_eq(Array(proposals().ada.values.after_restore), ["camera.make_current()"])


func test_an_inventory_in_a_constant_of_an_autoload_is_kept():
	thing("ada", WALKER)
	file(
		"bag.gd",
		"class_name Bag\nextends Resource\nvar slots := []\nfunc add():\n\tslots.append(1)"
	)
	autoload("PlayerData", 'extends Node\nconst INVENTORY: Bag = preload("bag.tres")')
	var kept = proposals().ada.values.persistent_properties
	ProjectSettings.set_setting("autoload/PlayerData", null)
	assert_eq(Array(kept), ["/root/PlayerData:INVENTORY:slots"])


func test_a_hud_that_is_an_autoload_is_told():
	var tells = "var hp := 3\n\tfunc hurt(by):\n\t\tHud.update_hp(hp)\n\t\tHud.set_flash(by)"
	thing("ada", WALKER + tells)
	autoload("Hud", "extends CanvasLayer")
	var told = proposals().ada.values.after_restore
	ProjectSettings.set_setting("autoload/Hud", null)
	assert_eq(Array(told), ['get_node("/root/Hud").update_hp(hp)'])

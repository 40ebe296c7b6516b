extends "base.gd"
## The sure proposals, applied with no edit by hand, give the loop in a new process.
# needs: editor-code

const Plan := preload("res://addons/wsrf/editor/apply/plan.gd")
const STATS := """
	extends %s
	signal health_changed(now)
	var health := 3
	var max_health := 3
	var souls := 0
	var gold := 0
	func earn():
		gold += 5
		souls += 7
	func hurt(amount):
		health -= amount
		health_changed.emit(health)
	"""

var _settings := FileAccess.get_file_as_string("res://project.godot")


func after_each():
	write_file("res://project.godot", _settings)


func test_with_stats_in_a_resource():
	file("stats.gd", STATS % "Resource")
	var text = '[gd_resource type="Resource" format=3]\n\n'
	text += '[ext_resource type="Script" path="@/stats.gd" id="1"]\n\n'
	file("stats.tres", text + '[resource]\nscript = ExtResource("1")')
	file("ada.gd", WALKER + "@export var stats: Resource")
	scene("ada", ["Ada CharacterBody2D ada.gd stats=stats.tres"])
	await _apply_and_play({})


func test_with_stats_in_an_autoload():
	autoload("Stats", STATS % "Node")
	thing("ada", WALKER + 'var stats:\n\t\tget:\n\t\t\treturn get_node("/root/Stats")')
	await _apply_and_play({"autoload/Stats": "*" + game + "Stats.gd"})


func test_the_markers_of_a_sites_own_scene_suit_the_levels_that_place_it():
	var shape = '[sub_resource type="RectangleShape2D" id="s"]\nsize = Vector2(%d, %d)\n'
	var solid = 'CollisionShape2D shape=SubResource("s")'
	thing("ada", WALKER, ["Shape " + solid], shape % [6, 10])
	thing("checkpoint", "extends Area2D\nfunc _on_body_entered(body):\n\tbody.checkpoint = 1")
	# The floor's top is at 16. The second level has a wall to the right of the site.
	var ground = ["Floor StaticBody2D position=Vector2(0,116)", "Floor/Shape " + solid]
	var wall = ["Wall StaticBody2D position=Vector2(118,0)", "Wall/Shape " + solid]
	var placed = ["Level Node2D", "Site checkpoint.tscn", "Ada ada.tscn"]
	scene("level_1", placed + ground, shape % [200, 200])
	scene("level_2", placed + ground + wall, shape % [200, 200])
	var found = proposals()
	var rows: Array[Survey.Proposal] = [found.ada, found.checkpoint]
	assert_eq(Array(Plan.new(rows).apply()), [])
	var site = ResourceLoader.load(game + "checkpoint.tscn", "", 0).instantiate()
	assert_eq(site.get_node("RespawnPoint").position.round(), Vector2(-22, 11))
	site.free()


func play(path):
	await open_scene(path)
	await frames(3)
	var stats = WSRF.get_player().stats
	var heard = []
	stats.health_changed.connect(func(now): heard.append(now))
	stats.earn()
	for title in ["Bob", "Boss"]:
		get_tree().current_scene.get_node(title).take_damage(9)
	get_tree().current_scene.get_node("Cog").queue_free()
	await frames(2)
	WSRF.get_player().position.x = 900
	await physics_frames(20)
	stats.hurt(9)
	await WSRF.respawn_completed
	await frames(2)
	stats = WSRF.get_player().stats
	assert_eq([stats.health, stats.gold, stats.souls, WSRF.deaths], [3, 5, 0, 1])
	assert_eq(heard[-1], 3, "the HUD is told")
	assert_eq(["Bob", "Boss", "Cog"].map(get_tree().current_scene.has_node), [true, false, false])


func _apply_and_play(settings):
	thing("bob", HUNTER)
	thing("boss", HUNTER)
	thing("cog", TAKEN)
	var path = level("level", ["ada", "bob", "boss", "cog"])
	var sure = proposals().values().filter(func(it): return it.sure)
	var typed: Array[Survey.Proposal] = []
	typed.assign(sure)
	assert_eq(Array(Plan.new(typed).apply()), [])
	await in_new_process("play", [path], settings)
	var left = proposals().values().filter(func(it): return it.role not in ["setting", "autoload"])
	assert_eq(left, [], "a second run proposes nothing")

extends "base.gd"
## Each kind of evidence for a role. Most things have names that say nothing.
# needs: editor-code

const BOX := "extends Area2D\n"
const FLIES := """
	extends Area2D
	func _process(delta):
		position += Vector2.RIGHT * delta
	func _on_body_entered(body):
		body.take_damage(1)
		queue_free()
	"""


func test_habits_decide_with_no_name():
	thing("ada", WALKER + 'const SHOT = preload("zed.tscn")')
	thing("bob", HUNTER)
	thing("cog", TAKEN)
	thing("zed", FLIES)
	thing("dim", "extends StaticBody2D\nvar is_open := false\nfunc interact():\n\tis_open = true")
	thing("elm", "extends StaticBody2D\nfunc take_damage(_amount):\n\tqueue_free()")
	thing("fig", "extends RigidBody2D\nfunc _on_body_entered(_body):\n\tfreeze = false")
	thing("gum", BOX + "func _on_body_entered(body):\n\tbody.respawn_point = position")
	level("one", ["ada", "bob", "cog", "dim", "elm", "fig", "gum"])
	assert_roles(
		{
			ada = "player",
			bob = "enemy",
			cog = "unique_pickup",
			zed = "runtime_actor",
			dim = "permanent_shortcut",
			elm = "breakable_prop",
			fig = "trap",
			gum = "site",
			one = "level",
		}
	)


func test_a_name_alone_is_never_sure_and_does_not_beat_habits():
	thing("coin", "extends Node2D\nvar shine := 1")
	scene("barrel", ["Barrel StaticBody2D", "Look Sprite2D"])
	thing("slime", WALKER)
	thing("enemy_goo", FLIES)
	thing("enemy_spawner", 'extends Marker2D\nconst GOO = preload("@/enemy_goo.tscn")')
	thing(
		"door", BOX + 'func _on_body_entered(_b):\n\tget_tree().change_scene_to_file("@/one.tscn")'
	)
	level("one", ["coin", "barrel", "slime", "enemy_spawner", "door"])
	assert_roles(
		{coin = "unique_pickup?", slime = "player", enemy_goo = "runtime_actor?", one = "level"}
	)


func test_child_components_speak_for_their_owner():
	var stats = """
		extends Node
		signal ran_out
		var health := 3:
			set(value):
				health = value
				if health <= 0:
					ran_out.emit()
		"""
	file("stats.gd", stats)
	file("seek.gd", "extends Node\nfunc chase():\n\towner.move_and_slide()")
	file(
		"keys.gd",
		'extends Node\nfunc walk():\n\towner.velocity = Input.get_vector("a", "b", "c", "d")'
	)
	file("hitbox.gd", BOX + "@export var damage := 1")
	scene("hitbox", ["Hitbox Area2D hitbox.gd"])
	scene("stats", ["Stats Node stats.gd"])
	var parts = ["Look Sprite2D", "Stats stats.tscn", "Hitbox hitbox.tscn"]
	scene("bob", ["Bob CharacterBody2D", "Brain Node", "Brain/Seek Node seek.gd"] + parts)
	scene("ada", ["Ada CharacterBody2D", "Keys Node keys.gd"] + parts)
	level("one", ["ada", "bob"])
	var found = assert_roles({ada = "player", bob = "enemy", one = "level"})
	assert_eq(found.bob.values, {dies_when = "Stats:ran_out"})


func test_a_box_deals_or_takes_damage_as_its_script_says():
	file("takes.gd", BOX + "signal damaged\nfunc take_damage(_from):\n\tdamaged.emit()")
	var source = "extends Node2D\nfunc _ready():\n\t$HitBox.damaged.connect( queue_free )"
	thing("elm", source, ["HitBox Area2D takes.gd"])
	level("level", ["elm"])
	assert_roles({elm = "breakable_prop", level = "level"})


func test_connections_and_animations_free_a_thing():
	var fades = """
		[sub_resource type="Animation" id="a"]
		tracks/0/type = "method"
		tracks/0/path = NodePath(".")
		tracks/0/keys = {
		"times": PackedFloat32Array(1),
		"values": [{
		"args": [],
		"method": &"queue_free"
		}]
		}

		[sub_resource type="AnimationLibrary" id="l"]
		_data = {
		&"go": SubResource("a")
		}
		"""
	var mixer = 'Mixer AnimationPlayer libraries/=SubResource("l")'
	scene("ash", ["Ash Sprite2D", mixer], fades)
	var link = '[connection signal="finished" from="." to="." method="queue_free"]'
	scene("mist", ["Mist CPUParticles2D"], link)
	scene("fog", ["Fog Sprite2D"])
	scene("maker", ["Maker Node one=ash.tscn two=mist.tscn three=fog.tscn"])
	assert_roles({ash = "runtime_actor", mist = "runtime_actor"})


func test_inherited_scenes_and_scripts():
	thing("base", "class_name Creature\n".indent("\t") + HUNTER)
	file("big.gd", "extends Creature\nvar size := 2")
	file("small.gd", 'extends "base.gd"')
	scene("bosses/big", ["Big base.tscn big.gd"])
	scene("small", ["Small base.tscn small.gd", "Look - visible=false"])
	level("level", ["bosses/big", "small"], ["Chief small.tscn is_boss=true"])
	assert_roles({"bosses/big": "boss", "small": "enemy", "level": "level", "level:Chief": "boss"})


func test_a_strong_enemy_that_is_met_once_may_be_a_boss():
	thing("bob", HUNTER)
	scene("warden", ["Warden bob.tscn hp=40"])
	level("level", ["bob", "warden"])
	assert_roles({bob = "enemy", warden = "boss?", level = "level"})


func test_nodes_and_scripts_that_are_built_into_a_level():
	file("ada.gd", WALKER)
	file("count.gd", "extends Node\nvar score := 0\nfunc add_point():\n\tscore += 1")
	var inner = '[sub_resource type="GDScript" id="s"]\nscript/source = "%s"\n' % TAKEN.dedent()
	var nodes = [
		"Place Node2D",
		"Floor StaticBody2D",
		"Ada CharacterBody2D ada.gd",
		"Count Node count.gd",
		"Things Node2D",
		'Things/Cog Area2D script=SubResource("s")',
		"Things/Cog/Look Sprite2D",
	]
	scene("place", nodes, inner)
	assert_roles(
		{
			"place": "level",
			"place:Ada": "player",
			"place:Count": "permanent_shortcut",
			"place:Things/Cog": "unique_pickup",
		}
	)


func test_a_piece_of_an_actor_gets_no_role():
	thing("blade", BOX + "var damage := 1\nfunc _process(_delta):\n\trotation += 1")
	thing("saw", BOX + "var damage := 1\nfunc _process(_delta):\n\trotation += 1")
	thing("spikes", BOX + "func _on_body_entered(body):\n\tbody.die()")
	thing("bob", HUNTER, ["Blade blade.tscn"])
	level("level", ["bob", "saw", "spikes"])
	assert_roles({bob = "enemy", saw = "trap", spikes = "trap?", level = "level"})


func test_a_plain_root_may_wrap_a_body_or_hold_a_reward():
	file("body.gd", HUNTER)
	scene("goblin", ["Goblin Node2D", "Body CharacterBody2D body.gd", "Body/Look Sprite2D"])
	thing("cog", TAKEN)
	thing(
		"chest",
		"extends Node2D\nvar opened := false\nfunc interact():\n\topened = true",
		["Cog cog.tscn"]
	)
	level("level", ["goblin", "chest"])
	assert_roles(
		{goblin = "enemy", cog = "unique_pickup", chest = "permanent_shortcut", level = "level"}
	)


func test_a_script_that_one_more_child_would_break_is_unticked():
	var loop = "func dim():\n\t\tfor part in get_children():\n\t\t\t"
	thing("all", TAKEN + loop + "part.visible = false")
	thing("some", TAKEN + loop + "if part is Node2D:\n\t\t\t\tpart.visible = false")
	thing("any", TAKEN + loop + "part.set_process(false)")
	assert_roles({all = "unique_pickup?", some = "unique_pickup", any = "unique_pickup"})


func test_how_an_actor_ends():
	var lingers = HUNTER.replace("\t\t\tqueue_free()", "\t\t\tdied.emit()") + "signal died"
	thing("at_once", HUNTER + "signal died")
	thing("lingers", lingers)
	thing("silent", HUNTER.replace("queue_free()", "hide()") + "signal died")
	thing("hides", TAKEN.replace("queue_free()", "hide()"))
	var found = proposals()
	assert_eq(found.at_once.values, {})
	assert_eq(found.lingers.values, {dies_when = "died"})
	assert_eq(found.silent.values, {dies_when = "hp <= 0"}, "nothing emits its signal")
	assert_eq(found.hides.values, {consumed_when = "not visible"})


func test_what_is_marked_is_left_alone():
	thing("bob", HUNTER, ["State StateComponent"])
	scene("bob_2", ["Bob2 bob.tscn"])
	thing("cog", TAKEN)
	var parts = ["Cog/State StateComponent", "Other cog.tscn", "World WSRFWorld"]
	level("level", ["bob", "bob_2", "cog"], parts)
	assert_roles({cog = "unique_pickup"})
	level("level", ["bob", "bob_2", "cog"], parts + ["Other/State StateComponent"])
	assert_roles({})


func test_a_site_works_as_the_games_own_does():
	var sets = "\tGame.checkpoint = position"
	thing("flag", BOX + "func _on_body_entered(_body):\n" + sets)
	thing("fire", BOX + 'func _input(event):\n\tif event.is_action_pressed("interact"):\n\t' + sets)
	thing("well", BOX + 'func _input(event):\n\tif event.is_action_pressed("pray"):\n\t' + sets)
	var found = assert_roles({flag = "site", fire = "site", well = "site"})
	assert_eq(found.flag.values.activation_mode, RestSite.ACTIVATION_PROXIMITY)
	assert_false(found.flag.values.can_rest)
	assert_false(found.fire.values.built_in_interaction)
	assert_has(found.fire.reason, "interact key")
	assert_eq(found.well.values, {})


func test_a_door_that_its_script_never_opens_is_unsure():
	var animations = """
		[sub_resource type="AnimationLibrary" id="a"]
		_data = {
		&"open": null,
		&"shut": null
		}
		"""
	var plays = BOX + "func interact():\n\t$Play.play(%s)"
	var player = 'Play AnimationPlayer libraries/=SubResource("a")'
	thing("last_door", plays % '"shut"', [player], animations)
	thing("side_door", plays % "next", [player], animations)
	level("level", ["last_door", "side_door"])
	assert_roles(
		{last_door = "permanent_shortcut?", side_door = "permanent_shortcut", level = "level"}
	)


func test_a_wall_that_a_shot_frees_is_breakable():
	thing("elm", "class_name Elm\nextends StaticBody2D")
	thing("oak", "class_name Oak\nextends StaticBody2D")
	file("shot.gd", BOX + "func hit(body):\n\tif body is Elm:\n\t\tbody.queue_free()")
	level("level", ["elm", "oak"])
	var found = assert_roles({elm = "breakable_prop?", level = "level"})
	assert_eq(found.elm.values, {memory = StateComponent.MEMORY_NOTHING})


func test_debris_from_a_model_and_scattered_scenery():
	thing("broken_jar", "extends Node3D\nfunc _ready():\n\tvar piece: RigidBody3D = get_child(0)")
	file("maker.gd", 'extends Node\nconst REMAINS = preload("broken_jar.tscn")')
	thing("grass", "extends MultiMeshInstance3D\nfunc _ready():\n\tpass")
	assert_roles({broken_jar = "runtime_actor"})


func test_the_likely_preset_of_a_living_node():
	var nodes = [load(thing("bob", HUNTER)).instantiate(), load(thing("cog", TAKEN)).instantiate()]
	for title in ["Crate", "Cloud"]:
		nodes.append(Sprite2D.new())
		nodes[-1].name = title
	var likely = load("res://addons/wsrf/editor/evidence/likely.gd").new()
	assert_eq(
		nodes.map(likely.preset_of),
		[
			StateComponent.PRESET_ENEMY,
			StateComponent.PRESET_UNIQUE_PICKUP,
			StateComponent.PRESET_BREAKABLE_PROP,
			StateComponent.PRESET_CUSTOM,
		]
	)
	for node in nodes:
		node.free()

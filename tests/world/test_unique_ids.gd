extends "base.gd"
## A level names a node of an instance by an old path, and Godot finds it by its unique ID.

const LEVEL := """
	[gd_scene format=3]
	[ext_resource type="PackedScene" path="%s" id="guard"]
	[ext_resource type="PackedScene" path="res://quirks/game/pet.tscn" id="pet"]
	[node name="Level" type="Node2D" unique_id=1]
	[node name="Bell" type="Node2D" parent="." unique_id=5]
	[node name="Guard" parent="." unique_id=2 instance=ExtResource("guard")]
	[node name="Arm" parent="Guard" unique_id=102]
	position = Vector2(7, 0)
	[node name="Pet" parent="Guard/Arm" HAND(parent) unique_id=4 instance=ExtResource("pet")]
	rotation = 1.0
	[connection signal="hidden" from="Guard/Arm" to="Bell" method="hide" HAND(from)]
"""
const HEIR := """
	[gd_scene format=3]
	[ext_resource type="PackedScene" path="res://quirks/game/guard.tscn" id="guard"]
	[node name="Captain" unique_id=100 instance=ExtResource("guard")]
"""


func write(text: String) -> String:
	text = text.replace("HAND(parent)", "parent_id_path=PackedInt32Array(2, 102)")
	text = text.replace("HAND(from)", "from_uid_path=PackedInt32Array(2, 102)")
	return write_file("res://made/" + unique(".tscn"), text.dedent().strip_edges())


func test_overrides_nested_actors_and_connections_return_with_their_host():
	expect_warning("a recovery process needs to take place", -1)
	for guard in ["res://quirks/game/guard.tscn", write(HEIR)]:
		await open_scene(write(LEVEL % guard))
		for victim in ["Guard/Body/Hand/Pet", "Guard", "Guard/Body/Hand/Pet"]:
			await kill(victim)
			await rest()
			var hand := here("Guard/Body/Hand")
			assert_eq([hand.position.x, names(hand)], [7.0, ["Pet"]], victim)
			assert_eq(hand.get_node("Pet").rotation, 1.0)
			assert_true(hand.hidden.is_connected(here("Bell").hide))

extends "base.gd"
## Changes each stored property of every node class, and resets it. A class that a later engine
## adds fails here until it has been looked at, and `rust/engine/build.rs` names that engine.

## The classes that are not restored in place, though WSRF knows them.
const RECREATED := ["SoftBody3D", "NavigationAgent2D", "NavigationAgent3D", "PhysicalBone2D"]
const BONES := {root_bone = "Hip", middle_bone = "Knee", end_bone = "Foot", bone = "Toe"}
## What a reset leaves on purpose. docs/what-is-restored.md gives the reasons.
const NOT_RESTORED := [
	"*.script",
	"*.editor_description",
	"*.unique_name_in_owner",
	"*._import_path",
	"*.process_thread_*",
	"*.rotation_edit_mode",
	"*.layout_mode",
	"*.anchors_preset",
	"*Particles*.seed",
	"CodeEdit.delimiter_strings",
]


func node_classes() -> Array:
	var is_for_games := func(type):
		return (
			ClassDB.can_instantiate(type) and ClassDB.class_get_api_type(type) == ClassDB.API_CORE
		)
	var types := Array(ClassDB.get_inheriters_from_class("Node")).filter(is_for_games)
	types.sort()
	return types


func test_every_node_class_is_reset():
	timeout_seconds = 300
	var types := node_classes()
	assert_true(types.size() > 200)
	var changed := 0
	for type in types:
		changed += await check(type)
	assert_true(changed > 8000, "only %d properties were changed" % changed)


## Gives the number of properties that the test could change.
func check(type: String) -> int:
	# The engine objects to many of the values, and to nodes that lack their surroundings.
	Engine.print_error_messages = false
	var host := make("Node", "Host", {}, [surround(furnish(make(type, "It")))])
	host.add_child(state(ENEMY, {origin = StateComponent.ORIGIN_PLACED}))
	host.process_mode = Node.PROCESS_MODE_DISABLED
	add(host)
	await frames(2)
	var node := host.find_child("It", true, false)
	var fresh := stored_values(node)
	for property in stored_properties(node):
		var other = other_value(node.get(property.name), property)
		if other != null:
			node.set(property.name, other)
	await frames(1)
	var count := differences(stored_values(node), fresh).size()
	var report: WSRFResetReport = (await WSRF.reset_actor(host).wait()).reset_report
	await frames(1)
	var left := differences(stored_values(here("Host").find_child("It", true, false)), fresh)
	here("Host").free()
	Engine.print_error_messages = true
	assert_eq(left, [], type)
	assert_eq(report.recreated > 0, type in RECREATED, "%s is re-created" % type)
	return count


## Gives a node one or two of everything that it lists for each instance.
func furnish(node: Node) -> Node:
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_ARRAY and property.type == TYPE_INT:
			node.set(property.name, 2)
	for property in node.get_property_list():
		for role in BONES:
			if node is SkeletonModifier3D and property.name.ends_with(role + "_name"):
				node.set(property.name, BONES[role])
				break
	if node is PhysicalBone3D:
		node.joint_type = PhysicalBone3D.JOINT_TYPE_6DOF
	if node is GraphNode:
		node.add_child(make("Control", "Slot"))
	if node is Bone2D:
		node.set_autocalculate_length_and_angle(false)
	return node


func surround(node: Node) -> Node:
	if node is not SkeletonModifier3D and node is not PhysicalBone3D:
		return node
	var skeleton := make("Skeleton3D", "Skeleton", {}, [node])
	for bone in BONES.values():
		skeleton.set_bone_parent(skeleton.add_bone(bone), skeleton.get_bone_count() - 2)
	return skeleton


func stored_properties(node: Node) -> Array:
	var is_stored := func(property):
		var key := "%s.%s" % [node.get_class(), property.name]
		return property.usage & PROPERTY_USAGE_STORAGE and not NOT_RESTORED.any(key.match)
	return node.get_property_list().filter(is_stored)


func stored_values(node: Node) -> Dictionary:
	var values := {}
	for property in stored_properties(node):
		var value = node.get(property.name)
		values[property.name] = value.get_class() if value is Object else var_to_str(value)
	return values


func differences(found: Dictionary, expected: Dictionary) -> Array:
	var titles := found.merged(expected).keys()
	titles = titles.filter(func(title): return found.get(title) != expected.get(title))
	return titles.map(func(it): return "%s is %s, not %s" % [it, found.get(it), expected.get(it)])


## Another value that the property could have, or null.
func other_value(value, property: Dictionary):
	var other = null
	match property.type:
		TYPE_BOOL:
			other = not value
		TYPE_INT when property.hint == PROPERTY_HINT_ENUM:
			other = next_choice(value, property.hint_string)
		# A bone's index follows its name.
		TYPE_INT when not property.name.ends_with("bone"):
			other = value + 1
		TYPE_STRING when property.name.ends_with("bone_name"):
			other = {Foot = "Toe", Toe = "Foot"}.get(value)
		TYPE_FLOAT:
			other = value * 0.75 if value else 0.25
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			other = type_convert("Other", property.type)
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I:
			other = value
			other.x += 2
		TYPE_RECT2, TYPE_RECT2I, TYPE_AABB:
			other = value.grow(2)
		TYPE_COLOR:
			other = value.inverted() if value else Color.RED
		TYPE_TRANSFORM2D, TYPE_TRANSFORM3D:
			other = value
			other.origin.x += 2
		TYPE_QUATERNION, TYPE_BASIS:
			other = type_convert(Basis(Vector3.UP, 1.0), property.type)
		TYPE_OBJECT:
			other = new_resource(property.hint_string.get_slice(",", 0))
		TYPE_PACKED_VECTOR2_ARRAY:
			other = PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN])
		TYPE_PACKED_COLOR_ARRAY:
			other = PackedColorArray([Color.RED])
		TYPE_PACKED_STRING_ARRAY, TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_INT32_ARRAY:
			other = value.duplicate()
			other.resize(value.size() + 1)
	return other


func next_choice(value, hint: String) -> int:
	var numbers := []
	for choice in hint.split(","):
		var next: int = numbers.back() + 1 if numbers else 0
		numbers.append(int(choice.get_slice(":", 1)) if ":" in choice else next)
	return numbers[(numbers.find(value) + 1) % numbers.size()]


func new_resource(type: String) -> Resource:
	var stand_ins := {
		Texture2D = "GradientTexture2D",
		Mesh = "BoxMesh",
		Shape2D = "CircleShape2D",
		Shape3D = "BoxShape3D",
		AudioStream = "AudioStreamWAV",
		StyleBox = "StyleBoxFlat",
		Font = "FontVariation",
	}
	type = stand_ins.get(type, type)
	var can_be_made := ClassDB.is_parent_class(type, "Resource") and ClassDB.can_instantiate(type)
	return ClassDB.instantiate(type) if can_be_made else null

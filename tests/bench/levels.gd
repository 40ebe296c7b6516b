## Writes the benchmark's levels as scene files, each either bare or set up for WSRF.

const COMPONENT := """
[node name="State" type="StateComponent" parent="."]
behavior_preset = %d
memory = %d
regions = PackedStringArray("%s")
stable_id = "0b1c5a52-6f0e-4c43-9d55-3f6f2d1a7e10"
"""
const SITE := """
[node name="RestSite" type="RestSite" parent="."]
respawn_point = NodePath("../Point")
arrival_point = NodePath("../Point")
proximity_area = NodePath("../Area")
"""

static var _count := 0


## `groups` maps a name, which is also its region, to [a scene of actors/, how many].
## `memory` is that of the enemies. The other actors remember everything.
static func make(
	groups: Dictionary, with_wsrf: bool, memory := StateComponent.MEMORY_EVERYTHING
) -> PackedScene:
	var text := PackedStringArray(["[gd_scene format=3]"])
	for group: String in groups:
		var own_memory := memory if group == "Enemies" else StateComponent.MEMORY_EVERYTHING
		var path := _actor(groups[group][0], with_wsrf, group, own_memory)
		text.append('[ext_resource type="PackedScene" path="%s" id="%s"]' % [path, group])
	text.append('[node name="Level" type="Node3D"]')
	var height := 0
	for group: String in groups:
		text.append('[node name="%s" type="Node3D" parent="."]' % group)
		for index: int in groups[group][1]:
			var place := Vector3(index % 100 * 8, height, index / 100 * 8)
			var names := [groups[group][0].capitalize(), index, group, group]
			text.append('[node name="%s%d" parent="%s" instance=ExtResource("%s")]' % names)
			text.append("transform = " + var_to_str(Transform3D(Basis(), place)))
		height += 20
	_count += 1
	return load(_write("level_%d" % _count, "\n".join(text)))


static func of_enemies(count: int, with_wsrf: bool) -> PackedScene:
	return make({Enemies = ["enemy", count]}, with_wsrf)


static func _actor(kind: String, with_wsrf: bool, region: String, memory: int) -> String:
	var path := "res://bench/actors/%s.tscn" % kind
	var presets := {
		enemy = StateComponent.PRESET_ENEMY,
		guard = StateComponent.PRESET_ENEMY,
		knight = StateComponent.PRESET_ENEMY,
		pickup = StateComponent.PRESET_UNIQUE_PICKUP,
		gate = StateComponent.PRESET_PERMANENT_SHORTCUT,
		site = StateComponent.PRESET_PERMANENT_SHORTCUT,
		player = StateComponent.PRESET_PLAYER,
	}
	if not with_wsrf or kind not in presets:
		return path
	var text := FileAccess.get_file_as_string(path)
	text += COMPONENT % [presets[kind], memory, region]
	return _write(
		"%s_%s_%d" % [kind, region.to_lower(), memory], text + (SITE if kind == "site" else "")
	)


static func _write(file: String, text: String) -> String:
	var path := "res://bench/%s.tscn" % file
	FileAccess.open(path, FileAccess.WRITE).store_string(text + "\n")
	return path

extends "../case.gd"
## The demo's levels. `cargo xtask bench` runs this case in a copy of the demo.

const LEVELS := ["worlds/courtyard", "worlds/marsh", "cave/cave"]
const PREY := ["hollow.tscn", "pot.tscn"]

var _prey_count := 0


func run() -> void:
	# These levels take a few milliseconds, so they need more rounds.
	rounds *= 3
	for level: String in LEVELS:
		var path := "res://%s.tscn" % level
		var title := "the demo's " + level.get_file()
		await compare_level(title, load(_bare_copy(path)), load(path), _play, _check)
	await clear()


## Of the enemies and pots, one in four is freed and another has moved. The cave has neither.
func _play() -> void:
	await frames(10)
	var prey := _prey()
	_prey_count = prey.size()
	for index in prey.size():
		if index % 4 == 0:
			prey[index].queue_free()
		elif index % 4 == 1:
			prey[index].position.x += 0.5
	await frames(1)


func _check(report: WSRFResetReport) -> void:
	require(report.recreated >= ceili(_prey_count / 4.0), "the dead return")


func _prey() -> Array:
	var nodes := get_tree().current_scene.find_children("*", "", true, false)
	return nodes.filter(func(node): return node.scene_file_path.get_file() in PREY)


## Writes a scene, and those that it uses, without WSRF's nodes and resources. Returns its path.
func _bare_copy(path: String) -> String:
	var ours := RegEx.create_from_string(r'^[^\n]*("(StateComponent|RestSite|WSRF)|_profile\.tres)')
	var kept := PackedStringArray()
	for section in FileAccess.get_file_as_string(path).split("\n["):
		if section.begins_with('ext_resource type="PackedScene"'):
			var used := section.get_slice('path="', 1).get_slice('"', 0)
			kept.append(section.replace(used, _bare_copy(used)))
		elif not ours.search(section):
			kept.append(section)
	var copy := path.get_basename() + "_bare.tscn"
	FileAccess.open(copy, FileAccess.WRITE).store_string("\n[".join(kept))
	return copy

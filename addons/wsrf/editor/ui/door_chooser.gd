@tool
extends "chooser.gd"
## Make Door: picks the level and the spawn point to which a door leads.

const Project := preload("../project.gd")
const SpawnPoints := preload("../spawn_points.gd")
const Doors := preload("../setup/doors.gd")
const TextPicker := preload("text_picker.gd")

var _project := Project.new()
var _spawn_points := SpawnPoints.new(_project)
var _own_scene := EditorInterface.get_edited_scene_root().scene_file_path
var _scene := TextPicker.new("", _scenes)
var _needs_interaction := Look.check(
	"Needs the interact key", false, "Otherwise the player goes through on touching it."
)
var _back := Look.check(
	"Make the door back",
	false,
	"Adds a spawn point here, and a door to it in the other level, which is opened for that."
)


func _init(nodes: Array[Node]) -> void:
	super("Make Door", nodes)
	_scene.line.placeholder_text = "Pick a level from the list"
	_scene.committed.connect(_list_points.unbind(1))
	var row := Look.row([Look.caption("Leads to"), _scene])
	_list.add_sibling(row)
	row.get_parent().move_child(row, 0)
	_options.add_child(_needs_interaction)
	_options.add_child(_back)
	_back.button_pressed = _can_lead_back()
	_list_points()


## The levels that WSRF knows of come first, since a project has many other scenes.
func _scenes() -> Dictionary:
	var levels := {}
	var others := {}
	for path in _project.files(["tscn", "scn"]):
		var text := _project.text(path)
		var is_level := 'type="WSRFWorld"' in text or 'type="WSRFSpawnPoint"' in text
		var list := levels if is_level or path == _own_scene else others
		list[path.trim_prefix("res://")] = path
	return levels.merged({"Other Scenes": others}) if levels.size() > 1 else levels.merged(others)


func _list_points() -> void:
	var scene := SpawnPoints.locate(_scene.line.text.strip_edges())
	_list.clear()
	_list.create_item()
	get_ok_button().disabled = scene.is_empty()
	_back.disabled = true
	if scene.is_empty():
		var is_wrong := _scene.line.text != ""
		_about.text = "There is no such scene." if is_wrong else "Pick the level behind this door."
		return
	var ids := _spawn_points.ids_in(scene)
	var section := _add_section("Spawn Points in " + scene.get_file())
	for id in ids:
		_add_entry(section, id, "The player arrives at this spawn point.", id, "spawn_point")
	if _can_lead_back():
		var id := Doors.id_for(_own_scene, ids)
		var about := "Made with the door back, where that level's player starts. Move both later."
		_add_entry(section, "A new one: " + id, about, id, "door")
	var stays := "The player stands where the level has it."
	_add_entry(section, "None", stays, "", "world")
	section.get_first_child().select(0)


## A scene that was never saved has no path to come back to.
func _can_lead_back() -> bool:
	return _own_scene != "" and _nodes.size() == 1


func _is_new_point() -> bool:
	var scene := SpawnPoints.locate(_scene.line.text.strip_edges())
	return chosen() != "" and chosen() not in _spawn_points.ids_in(scene)


func _show_options() -> void:
	_back.disabled = not _can_lead_back() or chosen() == "" or _is_new_point()
	if _back.disabled:
		_back.button_pressed = _is_new_point()


func _confirm() -> void:
	var options := {
		needs_interaction = _needs_interaction.button_pressed, arrival = _back.button_pressed
	}
	var doors := WSRFEditor.make_door(_nodes, _scene.line.text.strip_edges(), chosen(), options)
	if doors.size() == 1:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(doors[0])
		EditorInterface.edit_node(doors[0])
		if options.arrival:
			WSRFEditor.make_door_back(doors[0])

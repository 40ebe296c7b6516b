@tool
extends "chooser.gd"
## Apply Rest Site Preset: picks a preset, another site or a profile.

const Project := preload("../project.gd")
const PRESETS: Dictionary[int, Array] = {
	RestSite.PRESET_BONFIRE:
	["Bonfire", "Light it, then rest to bring enemies back and save, or travel. You respawn here."],
	RestSite.PRESET_CHECKPOINT:
	["Checkpoint", "A touch saves and makes it the place to respawn. It has no menu."],
	RestSite.PRESET_SAVE_POINT:
	["Save Point", "Its menu saves the game, and you respawn here. No resting, no travel."],
	RestSite.PRESET_WAYPOINT: ["Waypoint", "For fast travel only. No resting, no respawning."],
	RestSite.PRESET_SANCTUARY:
	["Sanctuary", "Rest, travel and save in peace: resting here brings nothing back."],
}

var _project := Project.new()
var _link := Look.check(
	"Link to the profile, and follow its later edits", true, "Off copies its values once."
)


func _init(nodes: Array[Node], action := "Apply Rest Site Preset") -> void:
	super(action, nodes)
	_options.add_child(_link)
	var presets := _add_section("Presets")
	for preset in PRESETS:
		_add_entry(presets, PRESETS[preset][0], PRESETS[preset][1], preset, "rest_site")
	_list_sites()
	_list_profiles()
	choose(RestSite.PRESET_BONFIRE)


func _list_sites() -> void:
	var root := EditorInterface.get_edited_scene_root()
	var own := _nodes.map(Nodes.site_of)
	var section: TreeItem
	for site: RestSite in Nodes.find_all(root, "RestSite"):
		if site not in own and site.get_effective_profile():
			section = section if section else _add_section("Like a Site in This Scene")
			var about := "The set-up and actions of %s." % root.get_path_to(site.get_parent())
			_add_entry(section, site.get_title(), about, site, "rest_site")


func _list_profiles() -> void:
	var section: TreeItem
	for path in _project.profiles():
		section = section if section else _add_section("Profiles")
		var name := path.get_file().get_basename().capitalize()
		_add_entry(section, name, path, load(path), "rest_site_profile")


func _show_options() -> void:
	var source: Variant = chosen()
	_link.visible = source is RestSiteProfile or (source is RestSite and source.profile != null)


func _confirm() -> void:
	WSRFEditor.apply_preset(_nodes, chosen(), _link.button_pressed)

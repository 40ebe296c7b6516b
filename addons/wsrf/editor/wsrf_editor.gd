@tool
class_name WSRFEditor
extends RefCounted
## The actions of WSRF's menu, for editor scripts.
##
## Each works on the edited scene, and is one step of undo. What can't be done is left out, with a
## warning that says why. Exported games don't have this class.

const Nodes := preload("nodes.gd")
const Transaction := preload("transaction.gd")
const Thumbnails := preload("thumbnails.gd")
const Surroundings := preload("layout/surroundings.gd")
const Actors := preload("setup/actors.gd")
const SpawnPoints := preload("spawn_points.gd")
const Doors := preload("setup/doors.gd")
const Sites := preload("setup/sites.gd")
const HealthCheck := preload("health/health_check.gd")
const Playtest := preload("playtest/session.gd")
const Finding := preload("health/finding.gd")


## Makes each node a rest site, and returns the new sites. [param source] is a
## [code]RestSite.PRESET_[/code] constant, another site or a [RestSiteProfile].[br]
## [param options] may have [code]region[/code] (by default the enclosing one), [code]link[/code]
## (false copies a profile once), [code]player[/code] (a node to mark as the player),
## [code]mark_level[/code], [code]built_in_interaction[/code] (false leaves the interact key to the
## game), and [code]settings[/code] (project settings to change in the same step).
static func make_rest_site(
	nodes: Array, source: Variant = RestSite.PRESET_BONFIRE, options: Dictionary = {}
) -> Array[RestSite]:
	var sites: Array[RestSite] = []
	var actors := _usable(nodes, "make a rest site of", Sites.objection)
	if actors.is_empty() or _refuse("make a rest site", Sites.source_objection(source)):
		return sites
	var root := EditorInterface.get_edited_scene_root()
	var step := Transaction.new("Make Rest Site")
	if options.get("player"):
		for player in _usable([options.player], "make a player of", Actors.objection):
			Actors.give_role(step, player, StateComponent.PRESET_PLAYER)
	if options.get("mark_level"):
		Actors.mark_level(step, root)
	var settings: Dictionary = options.get("settings", {})
	for setting: String in settings:
		step.set_setting(setting, settings[setting])
	var surroundings := Surroundings.new(root)
	for actor in actors:
		var region: String = options.get("region", Sites.region_around(actor))
		var site := Sites.make(step, actor, surroundings.layout(actor), region)
		# A new site is a bonfire already, and its file stays short if it is left so.
		if not is_same(source, RestSite.PRESET_BONFIRE):
			Sites.set_up(site, source, options.get("link", true))
		if not options.get("built_in_interaction", true):
			Sites.leave_interaction(site)
		sites.append(site)
	step.commit()
	return sites


## Gives each node a [StateComponent] with a [code]StateComponent.PRESET_[/code] constant, or gives
## that to the one that it has. A boss or pickup that never frees itself gets the likeliest
## [code]consumed_when[/code]; an enemy, boss or prop that is not freed at once, the likeliest
## [code]dies_when[/code]; and a player its [code]persistent_properties[/code] and
## [code]after_restore[/code], unless [param values] has those properties.
static func add_state(nodes: Array, preset: int, values: Dictionary = {}) -> Array[StateComponent]:
	var components: Array[StateComponent] = []
	if preset < StateComponent.PRESET_CUSTOM or preset > StateComponent.PRESET_PLAYER:
		_refuse("add state", "%d is no StateComponent.PRESET_ constant" % preset)
		return components
	var step := Transaction.new("Add State")
	for actor in _usable(nodes, "add state to", Actors.objection):
		components.append(Actors.give_role(step, actor, preset, values))
	step.commit()
	return components


## Makes each node a door to a spawn point of a level, and returns the new doors. An area becomes
## the door itself, and any other node gets an area.[br]
## [param options] may have [code]needs_interaction[/code], and [code]arrival[/code] for a spawn
## point in front of each door, at which players who come back arrive.
static func make_door(
	nodes: Array, scene_path: String, spawn_point := "", options: Dictionary = {}
) -> Array[WSRFDoor]:
	var doors: Array[WSRFDoor] = []
	var scene := SpawnPoints.locate(scene_path)
	if _refuse("make a door", "" if scene else 'there is no scene "%s"' % scene_path):
		return doors
	var step := Transaction.new("Make Door")
	var values := Doors.link(scene, spawn_point, options.get("needs_interaction", false))
	for node in _usable(nodes, "make a door of", Doors.objection):
		doors.append(Doors.make(step, node, values))
		if options.get("arrival"):
			Doors.add_arrival(step, doors[-1])
	step.commit()
	return doors


## Opens the level to which a door leads, and makes a door there that leads back. It goes around the
## door's spawn point, which is made too if the level lacks it. Each of the two scenes gets its own
## step of undo, and neither is saved. Await it for the new door, or null.
static func make_door_back(door: WSRFDoor) -> WSRFDoor:
	if _usable([door], "make a door back to", Doors.back_objection).is_empty():
		return null
	var step := Transaction.new("Add Spawn Point")
	var arrival := Doors.arrival_of(door)
	arrival = arrival if arrival else Doors.add_arrival(step, door)
	step.commit()
	var here := Nodes.root_of(door).scene_file_path
	var there := SpawnPoints.locate(door.scene_path) if door.scene_path else here
	var id := door.spawn_point
	var values := Doors.link(here, arrival.spawn_id, door.needs_interaction)
	# The editor opens no scene in the frame in which it has opened one.
	await door.get_tree().process_frame
	EditorInterface.open_scene_from_path(there)
	var level := EditorInterface.get_edited_scene_root()
	if _refuse("make a door back", Doors.level_objection(level, there, id)):
		return null
	step = Transaction.new("Make Door Back")
	var back := Doors.make_back(step, level, id, values)
	step.commit()
	await level.get_tree().process_frame
	if is_instance_valid(back) and back.is_inside_tree():
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(back.get_parent())
		EditorInterface.edit_node(back.get_parent())
	return back if is_instance_valid(back) else null


## Gives sites the set-up of a preset, another site or a profile.
static func apply_preset(sites: Array, source: Variant, link := true) -> void:
	if _refuse("apply a preset", Sites.source_objection(source)):
		return
	var step := Transaction.new("Apply Rest Site Preset")
	for node in _usable(sites, "apply a preset to", _is_no_site):
		var site := Nodes.site_of(node)
		step.edit(site, Sites.set_up.bind(site, source, link))
	step.commit()


## Writes the site's set-up to a profile file, and links the site to it. Null if that fails.
static func save_profile(site: Node, path: String) -> RestSiteProfile:
	if _usable([site], "save a profile of", _is_no_site).is_empty():
		return null
	if _refuse("save a profile", Sites.source_objection(site)):
		return null
	var error := ResourceSaver.save(Nodes.site_of(site).get_effective_profile(), path)
	if _refuse("write " + path, error_string(error) if error else ""):
		return null
	var profile := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE)
	apply_preset([site], profile)
	return profile


## Inspects a site or another branch, a scene (give its root) or, with null, the project. Each
## finding has [code]code[/code], [code]severity[/code], [code]message[/code], [code]node[/code],
## [code]scene_path[/code], [code]node_path[/code], [code]can_fix()[/code] and [code]fix()[/code].
static func health_check(node: Node = null) -> Array[Finding]:
	return HealthCheck.new().of_node(node) if node else HealthCheck.new().of_project()


## Plays those levels from their files, or all if none is named. Await it for the findings, which
## are like Health Check's but have no [code]node[/code]. A [code]fix()[/code] opens the scene to
## which it belongs, and does not save it.
static func playtest(scenes: PackedStringArray = []) -> Array[Finding]:
	var session := Playtest.new(scenes)
	while session.step():
		await (Engine.get_main_loop() as SceneTree).process_frame
	return Array(session.findings, TYPE_OBJECT, &"RefCounted", Finding)


## Captures, imports and assigns the site's thumbnail. Await it for the file's path, which is empty
## if nothing was captured. An image that was assigned by hand stays unless [param replace] is set.
static func capture_thumbnail(site: Node, replace := false) -> String:
	if _usable([site], "capture a thumbnail of", _is_no_site).is_empty():
		return ""
	var target := Nodes.site_of(site)
	var doing := "capture a thumbnail of %s" % target.get_parent().name
	var objection := Thumbnails.objection(target)
	if not objection and Thumbnails.is_hand_assigned(target) and not replace:
		objection = "its image was assigned by hand, and is kept"
	if _refuse(doing, objection):
		return ""
	var path := Thumbnails.path_for(target)
	var image: Image = await Thumbnails.render(_view_of(target))
	var error: Error = await Thumbnails.store(image, path) if image else ERR_UNAVAILABLE
	if error == OK and not (is_instance_valid(target) and target.is_inside_tree()):
		error = ERR_UNAVAILABLE
	if _refuse("%s as %s" % [doing, path], error_string(error) if error else ""):
		return ""
	var step := Transaction.new("Capture Thumbnail")
	step.edit(target, target.set.bind("thumbnail", path))
	step.commit()
	target.notify_property_list_changed()
	return path


## A site that has no thumbnail view gets one.
static func _view_of(site: RestSite) -> Node:
	if not Thumbnails.is_view(site.get_node_or_null(site.thumbnail_view)):
		var step := Transaction.new("Add Thumbnail View")
		Sites.add_helper(step, site, "thumbnail_view")
		step.commit()
	return site.get_node(site.thumbnail_view)


## The nodes of the edited scene to which `objection` has none, once each.
static func _usable(nodes: Array, doing: String, objection: Callable) -> Array[Node]:
	var root := EditorInterface.get_edited_scene_root()
	var usable: Dictionary[Node, bool] = {}
	for node: Variant in nodes:
		if not is_instance_valid(node) or node is not Node or Nodes.root_of(node) != root:
			_refuse("%s %s" % [doing, node], "it is no node of the edited scene")
		elif not _refuse("%s %s" % [doing, node.name], objection.call(node)):
			usable[node] = true
	return usable.keys()


static func _is_no_site(node: Node) -> String:
	return "" if Nodes.site_of(node) else "it is no rest site"


static func _refuse(doing: String, objection: String) -> bool:
	if objection:
		push_warning("WSRF: can't %s: %s." % [doing, objection])
	return objection != ""

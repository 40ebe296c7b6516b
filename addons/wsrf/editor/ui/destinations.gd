@tool
extends RefCounted
## The travel list of one site, as it is once every site of the project is lit.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const Rules := preload("../rules.gd")

var _origin: RestSite
var _by_scene: Dictionary[String, Array] = {}
## Scenes whose sites count in the levels that have instances of them.
var _instanced: Dictionary[String, bool] = {}


func _init(origin: RestSite) -> void:
	_origin = origin


## By world and name. A site that is alone stands in for those to come.
func list() -> Array[WSRFSiteInfo]:
	var project := Project.new()
	for scene in project.scenes():
		project.visit(scene, _learn)
	var places: Array[WSRFSiteInfo] = []
	for scene in _by_scene:
		if scene not in _instanced:
			places.append_array(_by_scene[scene])
	if places.is_empty():
		places.append(_describe(_origin))
	places.sort_custom(
		func(a: WSRFSiteInfo, b: WSRFSiteInfo) -> bool:
			return [a.world_name, a.display_name] < [b.world_name, b.display_name]
	)
	return places


func _learn(root: Node) -> void:
	for site: RestSite in Nodes.find_all(root, "RestSite"):
		var instance := site.owner
		while instance and instance != root:
			_instanced[instance.scene_file_path] = true
			instance = instance.owner
		var is_placed := site != root and site.get_parent() != root
		var values := site.get_effective_profile()
		if is_placed and site != _origin and values and values.is_travel_destination:
			_by_scene.get_or_add(root.scene_file_path, []).append(_describe(site))


static func _describe(site: RestSite) -> WSRFSiteInfo:
	var level := site.get_parent()
	while level.owner and Nodes.world_of(level) == null:
		level = level.owner
	var world := Nodes.world_of(level)
	var is_named := world != null and world.display_name != ""
	return Rules.preview_destination(
		site, world.display_name if is_named else level.name.capitalize()
	)

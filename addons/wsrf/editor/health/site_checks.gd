@tool
extends "checks.gd"
## Whether each rest site is whole, and has a player to serve.

const Thumbnails := preload("../thumbnails.gd")
const Layout := preload("../layout/layout.gd")
const Surroundings := preload("../layout/surroundings.gd")
const Actors := preload("../setup/actors.gd")
const Sites := preload("../setup/sites.gd")

var _surroundings: Surroundings


func run() -> void:
	var sites := Nodes.find_all(_branch, "RestSite")
	if sites.is_empty():
		return
	_surroundings = Surroundings.new(_root)
	for site: RestSite in sites:
		_check(site)
	if _surroundings.player == null:
		_check_player(sites[0])


func _check(site: RestSite) -> void:
	if site == _root:
		return
	_check_component(site)
	for problem in site.get_problems():
		var finding := _error(problem.code, site, problem.message)
		if problem.code == "no_region":
			var region := Sites.region_around(site.get_parent())
			finding.offer("Use " + region, _write.bind(site, "region", region))
	if site.thumbnail and not Thumbnails.locate(site.thumbnail):
		var finding := _warn(
			"missing_thumbnail", site, "The thumbnail %s is gone." % site.thumbnail
		)
		finding.offer("Clear It", _write.bind(site, "thumbnail", ""))
	var values := site.get_effective_profile()
	if values == null:
		return
	_check_region(site, values)
	var layout := _surroundings.layout(site.get_parent())
	for helper in Rules.missing_helpers(site):
		var finding := _report_missing(site, helper)
		if layout:
			finding.offer("Add One", Sites.add_helper.bind(site, helper))
	if layout and values.is_respawn_point:
		_check_footing(site, "respawn_point", layout)
	if layout and values.is_travel_destination:
		_check_footing(site, "arrival_point", layout)


func _check_component(site: RestSite) -> void:
	var actor := site.get_parent()
	var component := Nodes.component_of(actor)
	var mend := Sites.make_persistent.bind(actor)
	if component == null:
		var message := "The site has no StateComponent beside it, so it has no ID and won't work."
		_error("no_state_component", site, message).offer("Add One", mend)
	elif component.persistence != StateComponent.PERSISTENCE_PERSISTENT:
		var message := "The site's actor is not persistent, so a reset may undo its changes."
		_warn("not_persistent", component, message).offer("Make It Persistent", mend)


func _check_region(site: RestSite, values: RestSiteProfile) -> void:
	var on_rest := values.can_rest and values.reset_on_rest
	var on_death := (
		values.is_respawn_point and values.reset_on_respawn and not values.roll_back_on_respawn
	)
	var reason: String = WSRF.REASON_REST if on_rest else WSRF.REASON_PLAYER_DEATH
	if not (on_rest or on_death) or site.region.strip_edges().is_empty():
		return
	if not _facts.responds(_root, site.region, reason):
		var place := "the project" if site.region == "*" else 'the region "%s"' % site.region
		var message := "Nothing in %s responds to a %s, so nothing will come back. "
		message += "Use Add State on the enemies and props that should."
		_warn("empty_region", site, message % [place, "rest" if on_rest else "death"])


func _report_missing(site: RestSite, helper: String) -> Finding:
	var lack := "The site has no %s, so " % helper.replace("_", " ")
	if helper in Sites.MARKERS:
		return _warn("missing_marker", site, lack + "the player will be put inside its actor.")
	return _error("missing_area", site, lack + "it can't tell when a player is near.")


func _check_footing(site: RestSite, helper: String, layout: Layout) -> void:
	var marker := site.get_node_or_null(site.get(helper))
	if marker == null:
		return
	var name := helper.replace("_", " ")
	var parent: Node = null if marker.get("top_level") else marker.get_parent()
	var footing := layout.judge(parent, marker.get("transform"))
	if footing == Layout.Footing.GOOD:
		return
	var finding := (
		_warn("marker_in_wall", marker, "The %s is inside something solid." % name)
		if footing == Layout.Footing.IN_WALL
		else _warn("marker_over_void", marker, "The %s has no ground under it." % name)
	)
	var better: Variant = layout.spot_for(parent, Sites.MARKERS.find(helper))
	if layout.judge(parent, better) == Layout.Footing.GOOD:
		finding.offer("Move It", _write.bind(marker, "transform", better))


func _check_player(site: Node) -> void:
	if not _facts.has_player():
		var message := "No scene or script names a player, so no site will react. "
		message += "Use Add State on it, with the preset Player."
		_warn("no_player", site, message).origin = "no_player"
		return
	for node in Nodes.find_all(_root, "Node"):
		var is_instance := node.owner == _root and node.scene_file_path != ""
		var level := _facts.level_with_player(node.scene_file_path) if is_instance else ""
		if level:
			var message := "This is the player in %s, but not here. Mark it here too, or once in %s."
			var finding := _warn("unmarked_player", node, message % [level, node.scene_file_path])
			finding.offer("Mark It", Actors.give_role.bind(node, StateComponent.PRESET_PLAYER))

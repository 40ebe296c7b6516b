@tool
extends RefCounted
## The steps that make and change rest sites. Each goes into the transaction that it is given.

const Nodes := preload("../nodes.gd")
const Rules := preload("../rules.gd")
const Transaction := preload("../transaction.gd")
const Instances := preload("../layout/instances.gd")
const Layout := preload("../layout/layout.gd")
const Surroundings := preload("../layout/surroundings.gd")
const Actors := preload("actors.gd")

## Each helper's property on the site, and its node's name. The area comes first, since a click in
## the 2D view picks the last of the nodes under it.
const HELPERS: Dictionary[String, String] = {
	"proximity_area": "ProximityArea",
	"respawn_point": "RespawnPoint",
	"arrival_point": "ArrivalPoint",
	"thumbnail_view": "ThumbnailView",
}
const MARKERS: PackedStringArray = ["respawn_point", "arrival_point"]


## Why the node can't be made a site. Empty if it can.
static func objection(actor: Node) -> String:
	if actor is not Node3D and actor is not CanvasItem:
		return "it is neither a 2D nor a 3D node"
	if Nodes.site_of(actor):
		return "it is a rest site already, or a part of one"
	return ""


## `player_scene` is for a player that is not marked yet.
static func make(
	step: Transaction, actor: Node, layout: Layout, region: String, player_scene := ""
) -> RestSite:
	make_persistent(step, actor)
	var site := RestSite.new()
	site.display_name = actor.name.capitalize()
	site.region = region
	step.add(actor, site, "RestSite")
	for helper in HELPERS:
		_add_helper(step, site, helper, layout)
	if actor.owner == null and actor.scene_file_path:
		var instances := Instances.new(actor.scene_file_path, player_scene)
		for helper in MARKERS:
			var spot: Variant = instances.spot_for(MARKERS.find(helper))
			if spot != null:
				step.set_value(site.get_node(site.get(helper)), "transform", spot)
	return site


static func make_persistent(step: Transaction, actor: Node) -> void:
	var component := Nodes.component_of(actor)
	if component == null:
		component = Actors.add_component(step, actor)
	step.edit(
		component,
		func() -> void:
			component.persistence = StateComponent.PERSISTENCE_PERSISTENT
			if component.stable_id.is_empty():
				component.stable_id = Rules.new_id()
	)


## Gives a site one of its `HELPERS`.
static func add_helper(step: Transaction, site: RestSite, helper: String) -> void:
	var surroundings := Surroundings.new(Nodes.root_of(site))
	_add_helper(step, site, helper, surroundings.layout(site.get_parent()))


## The region in which the node lies, or `*`.
static func region_around(node: Node) -> String:
	var regions := Rules.regions_around(node)
	return regions[0] if regions else "*"


## Why `source` gives no set-up. Empty if it does.
static func source_objection(source: Variant) -> String:
	if source is int and source >= RestSite.PRESET_BONFIRE and source <= RestSite.PRESET_SANCTUARY:
		return ""
	if is_instance_valid(source) and source is Node and Nodes.site_of(source):
		var is_whole := Nodes.site_of(source).get_effective_profile() != null
		return "" if is_whole else "the profile of %s is broken" % source.name
	if is_instance_valid(source) and source is RestSiteProfile:
		return ""
	return "%s is neither a RestSite.PRESET_ constant, a site nor a RestSiteProfile" % str(source)


## Gives the site the set-up of a preset, another site or a profile. With `link`, it follows the
## profile, or the one that the other site follows.
static func set_up(site: RestSite, source: Variant, link: bool) -> void:
	var other := Nodes.site_of(source) if source is Node else null
	var profile: RestSiteProfile = source if source is RestSiteProfile else null
	if other:
		profile = other.profile
	var overrides := other.local_overrides if other and link and profile else 0
	if source is int:
		if site.profile:
			site.copy_profile(site.get_effective_profile())
		site.profile = null
		site.apply_preset(source)
	elif overrides or not (link and profile):
		site.copy_profile(other.get_effective_profile() if other else profile)
	if link and profile:
		site.profile = profile
	site.local_overrides = overrides


## The site gets no prompt and reads no key, whatever its profile says. Coming near activates it.
static func leave_interaction(site: RestSite) -> void:
	if site.profile and not site.local_overrides & RestSite.OVERRIDE_ACTIVATION:
		override(site, RestSite.OVERRIDE_ACTIVATION, true)
	site.built_in_interaction = false
	if site.activation_mode == RestSite.ACTIVATION_INTERACTION:
		site.activation_mode = RestSite.ACTIVATION_PROXIMITY


## The `OVERRIDE_` flag of each property that a profile holds.
static func flags_by_property() -> Dictionary[String, int]:
	var flags: Dictionary[String, int] = {}
	var flag := 0
	for property in ClassDB.class_get_property_list("RestSite", true):
		if property.usage & PROPERTY_USAGE_GROUP:
			flag = flag_of(property.name)
		elif flag:
			flags[property.name] = flag
	return flags


## Zero for a group of the inspector that no profile holds.
static func flag_of(group: String) -> int:
	var constant := "OVERRIDE_" + group.to_upper()
	var is_known := ClassDB.class_has_integer_constant("RestSite", constant)
	return ClassDB.class_get_integer_constant("RestSite", constant) if is_known else 0


## A group that the site takes over starts from the values that it had inherited.
static func override(site: RestSite, flag: int, is_local: bool) -> void:
	var inherited := site.get_effective_profile()
	var flags := flags_by_property()
	for property in flags:
		if is_local and inherited and flags[property] == flag:
			site.set(property, inherited.get(property))
	site.local_overrides = site.local_overrides | flag if is_local else site.local_overrides & ~flag


static func _add_helper(step: Transaction, site: RestSite, helper: String, layout: Layout) -> void:
	var node: Node
	match helper:
		"proximity_area":
			node = layout.make_area()
			node.set("collision_layer", 0)
			node.set("collision_mask", 0xFFFFFFFF)
		"thumbnail_view":
			node = layout.make_view()
		_:
			node = layout.make_marker()
			node.set("transform", layout.spot_for(site.get_parent(), MARKERS.find(helper)))
	step.add(site.get_parent(), node, HELPERS[helper])
	step.set_value(site, helper, site.get_path_to(node))

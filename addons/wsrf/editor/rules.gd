@tool
extends RefCounted
## Calls the runtime's rules, so that the editor holds no second copy of them. Their class is hidden
## from games, and so has no name in a script.

const CLASS := &"WSRFEditorRules"


## Returns a fresh value for `StateComponent.stable_id`.
static func new_id() -> String:
	return ClassDB.class_call_static(CLASS, &"new_id")


## Returns the scoped IDs of a scene's components, much faster than asking each for its own.
static func scoped_ids(components: Array[Node]) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"scoped_ids", components)


## Returns what decides whether a reset reaches an actor, as values that outlast its scene.
static func policy_of(component: StateComponent) -> Array:
	var regions := component.regions if component.regions else regions_around(component)
	return [regions, component.reset_reasons, component.persistence, component.is_player]


## Whether a reset of the region, for that reason, resets an actor. `policy` is from `policy_of`.
static func is_reset(policy: Array, region: String, reason: String) -> bool:
	return ClassDB.class_call_static.callv([CLASS, &"is_reset", region, reason] + policy)


## Returns the tags of the `WSRFRegion` in which a node lies.
static func regions_around(node: Node) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"regions_around", node)


static func is_in_player_group(node: Node) -> bool:
	return ClassDB.class_call_static(CLASS, &"is_in_player_group", node)


static func is_facing_broken(component: StateComponent) -> bool:
	return ClassDB.class_call_static(CLASS, &"is_facing_broken", component, component.facing_node)


## Returns a message about the first cycle in `wsrf/worlds/redirects`, or "" if there is none.
static func find_redirect_cycle() -> String:
	return ClassDB.class_call_static(CLASS, &"find_redirect_cycle")


## Whether a save can hold a variable of this `Variant.Type` and, for an object, this class.
static func can_store(type: int, object_class := "") -> bool:
	return ClassDB.class_call_static(CLASS, &"can_store", type, object_class)


## Returns the site's properties that should name a marker or an area, and don't.
static func missing_helpers(site: RestSite) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"missing_helpers", site)


## Returns what is wrong with a door or a spawn point by itself, as messages by their codes.
static func problems_of(node: Node) -> Dictionary:
	return ClassDB.class_call_static(CLASS, &"problems_of", node)


## Returns the site's menu with no game running: no tag is held, no bridge is asked, and there is
## somewhere to travel to. Returns null if the site's profile is broken.
static func preview_menu(site: RestSite, destinations: Array[WSRFSiteInfo] = []) -> WSRFMenuModel:
	return ClassDB.class_call_static(CLASS, &"preview_menu", site, destinations)


## Returns the site as the travel list shows it once it is activated.
static func preview_destination(site: RestSite, world_name: String) -> WSRFSiteInfo:
	return ClassDB.class_call_static(CLASS, &"preview_destination", site, world_name)

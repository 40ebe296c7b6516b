@tool
extends RefCounted
## The runtime's rules, so that the editor holds no second copy of them. Their class is hidden from
## games, and so has no name in a script.

const CLASS := &"WSRFEditorRules"


## A fresh value for `StateComponent.stable_id`.
static func new_id() -> String:
	return ClassDB.class_call_static(CLASS, &"new_id")


## The scoped ID of each of a scene's components, far sooner than each would give its own.
static func scoped_ids(components: Array[Node]) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"scoped_ids", components)


## Whether the tag `outer` covers the tag `inner`.
static func covers(outer: String, inner: String) -> bool:
	return ClassDB.class_call_static(CLASS, &"covers", outer, inner)


## The tags of the `WSRFRegion` in which a node lies.
static func regions_around(node: Node) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"regions_around", node)


static func is_in_player_group(node: Node) -> bool:
	return ClassDB.class_call_static(CLASS, &"is_in_player_group", node)


## The first cycle in `wsrf/worlds/redirects`, as a message. Empty when there is none.
static func find_redirect_cycle() -> String:
	return ClassDB.class_call_static(CLASS, &"find_redirect_cycle")


## Whether a save can hold a variable of this `Variant.Type` and, for an object, this class.
static func can_store(type: int, object_class := "") -> bool:
	return ClassDB.class_call_static(CLASS, &"can_store", type, object_class)


## The site's properties that should name a marker or an area, and don't.
static func missing_helpers(site: RestSite) -> PackedStringArray:
	return ClassDB.class_call_static(CLASS, &"missing_helpers", site)


## The site's menu with no game running: no tag is held, no bridge is asked, and there is somewhere
## to travel to. Null if its profile is broken.
static func preview_menu(site: RestSite, destinations: Array[WSRFSiteInfo] = []) -> WSRFMenuModel:
	return ClassDB.class_call_static(CLASS, &"preview_menu", site, destinations)


## The site as the travel list has it once it is lit.
static func preview_destination(site: RestSite, world_name: String) -> WSRFSiteInfo:
	return ClassDB.class_call_static(CLASS, &"preview_destination", site, world_name)

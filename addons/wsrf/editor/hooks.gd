@tool
extends RefCounted
## The bridge's hooks. `WSRFBridge` can't declare them, so Godot's own completion doesn't know them.

## The parameters and the result of each hook.
const SIGNATURES: Dictionary[String, String] = {
	"_apply_rest_effects": "(ticket: WSRFTicket) -> void",
	"_change_world": "(scene_path: String) -> void",
	"_prepare_destination": "(site_info: WSRFSiteInfo) -> void",
	"_place_player": "(node: Node, transform: Variant) -> void",
	"_handle_travel_failure": "(result: WSRFResult) -> void",
	"_save_project": "(data: Dictionary, slot: String) -> bool",
	"_get_player": "(player_index: int) -> Node",
	"_get_tags": "(player_index: int) -> PackedStringArray",
	"_get_save_summary": "() -> Dictionary",
	"_check_action": "(action: WSRFMenuAction, site_id: String, player_index: int) -> void",
}


## Whether the script extends `WSRFBridge`, or is named in `wsrf/bridge/script`.
static func is_bridge(script: Script) -> bool:
	var named := ResourceUID.ensure_path(ProjectSettings.get_setting("wsrf/bridge/script"))
	var is_named := named != "" and script.resource_path == named
	return is_named or script.get_instance_base_type() == &"WSRFBridge"


## Returns the hook that the name is most like, or "" if it is like none.
static func nearest(method: String) -> String:
	var nearest_hook := ""
	var likeness := 0.6
	for hook in SIGNATURES:
		var similarity := hook.similarity("_" + method.to_snake_case().lstrip("_"))
		if similarity > likeness:
			nearest_hook = hook
			likeness = similarity
	return nearest_hook

@tool
## The scenes that a game can swap through the settings `wsrf/ui/*_scene`.

const DEFAULTS: Dictionary[String, String] = {
	"menu": "../menu.tscn",
	"travel": "../travel.tscn",
	"notification": "../notification.tscn",
	"prompt": "../prompt.tscn",
}


## The game's scene, whose root must have `method`, or else the default one.
static func make(kind: String, method: StringName) -> Node:
	var setting: String = "wsrf/ui/%s_scene" % kind
	var scene: PackedScene = load_setting(setting, "PackedScene")
	if scene:
		var node: Node = scene.instantiate()
		var script: Script = node.get_script()
		var runs: bool = not Engine.is_editor_hint() or (script and script.is_tool())
		if node is Control and node.has_method(method) and runs:
			return node
		node.free()
		if runs:
			var message: String = "WSRF: the root of %s (%s) must be a Control with a method %s."
			push_error(message % [scene.resource_path, setting, method])
	var here: String = (new().get_script() as Script).resource_path.get_base_dir()
	return (load(here.path_join(DEFAULTS[kind]).simplify_path()) as PackedScene).instantiate()


## The resource that a project setting names. Null if it names none, or a wrong one.
static func load_setting(setting: String, type: String) -> Resource:
	var path: String = str(ProjectSettings.get_setting_with_override(setting))
	if path.is_empty():
		return null
	var resource: Resource = load(path) if exists(path) else null
	if resource and resource.is_class(type):
		return resource
	push_error("WSRF: the project setting %s is %s, which is no %s." % [setting, path, type])
	return null


## Unlike `ResourceLoader.exists`, it prints nothing for a UID whose file is gone.
static func exists(path: String) -> bool:
	if path.begins_with("uid://") and not ResourceUID.has_id(ResourceUID.text_to_id(path)):
		return false
	return ResourceLoader.exists(path)


static func discard(node: Variant) -> void:
	if is_instance_valid(node):
		var control: Control = node
		control.hide()
		control.queue_free()

@tool
extends RefCounted
## Who places, inherits and names each scene. What a script or a property names is made in play.

const Part := preload("part.gd")
const Patterns := preload("../setup/patterns.gd")
const Resources := preload("resources.gd")
const Source := preload("source.gd")

const LITERAL := "[\"']((?:res|uid)://[^\"'\\n]*|[^\"'\\n]+\\.t?scn)[\"']"

## The file of each autoload, by its name.
var autoloads: Dictionary[String, String] = {}
var main_scene := Resources.locate(ProjectSettings.get_setting("application/run/main_scene"))

var _places: Dictionary[String, Array] = {}
var _heirs: Dictionary[String, Array] = {}
var _painters: Dictionary[String, Array] = {}
var _namers: Dictionary[String, Array] = {}
var _named: Dictionary[String, Array] = {}
## The starts of the paths that scripts put together, such as `res://levels/level_`.
var _prefixes: Dictionary[String, String] = {}


func _init() -> void:
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with("autoload/"):
			var file := str(ProjectSettings.get_setting(property.name)).trim_prefix("*")
			autoloads[property.name.trim_prefix("autoload/")] = Resources.locate(file)


func add_script(source: Source) -> void:
	_add_literals(source.path, source.own_code)


## Takes in a scene or a resource file.
func add_file(file: String, resources: Resources) -> void:
	for section in resources.sections:
		if section.kind == "ext_resource" or section.attribute("type") == "GDScript":
			continue
		var is_tile := section.attribute("type") == "TileSetScenesCollectionSource"
		if "ExtResource(" in section.body:
			for path in resources.files_in(section.body):
				if is_tile:
					_painters.get_or_add(path, []).append(file)
				else:
					_name(file, path)
		if "://" in section.body:
			_add_literals(file, section.body)


func add_parts(scene: String, part: Part, path := ".") -> void:
	if part.instance_of and part.added_in == scene:
		if path == ".":
			_heirs.get_or_add(part.instance_of, []).append(scene)
		else:
			_places.get_or_add(part.instance_of, []).append(
				{scene = scene, node = path, part = part}
			)
	for child: Part in part.children.values():
		if child.file == scene:
			add_parts(scene, child, child.name if path == "." else path + "/" + child.name)


## The scene's instances in other scenes, each with `scene`, `node` and `part`.
func places_of(scene: String) -> Array:
	return _places.get(scene, [])


func heirs_of(scene: String) -> Array:
	return _heirs.get(scene, [])


## Whether a scene or a tile set holds it.
func is_placed(scene: String) -> bool:
	return scene in _places or scene in _painters


## The files whose code or properties name the scene.
func namers_of(scene: String) -> Array:
	return _namers.get(scene, [])


## The scenes that a file's code or properties name, in its order.
func named_by(file: String) -> Array:
	return _named.get(file, [])


## The file that puts together a path which may be this scene's. Empty if there is none.
func path_builder_of(scene: String) -> String:
	for length in range(scene.length(), "res://".length(), -1):
		if scene.left(length) in _prefixes:
			return _prefixes[scene.left(length)]
	return ""


## Whether it serves only as the base of other scenes.
func is_only_a_base(scene: String) -> bool:
	return scene in _heirs and not is_used(scene)


func is_used(scene: String) -> bool:
	return is_placed(scene) or scene in _namers or scene == main_scene or is_autoload(scene)


func is_autoload(file: String) -> bool:
	return autoloads.find_key(file) != null


func _add_literals(file: String, text: String) -> void:
	for found in Patterns.of(LITERAL).search_all(text):
		var path := Resources.locate(found.get_string(1), file)
		var start := Patterns.group("^([^%{]*)", path)
		if start != path or path.get_extension().is_empty():
			_prefixes[start] = file
		else:
			_name(file, path)


func _name(file: String, path: String) -> void:
	if path.get_extension() in ["tscn", "scn"]:
		_namers.get_or_add(path, []).append(file)
		_named.get_or_add(file, []).append(path)

@tool
extends RefCounted
## The project's scripts, each read once.

const Patterns := preload("../setup/patterns.gd")
const Project := preload("../project.gd")
const Resources := preload("resources.gd")
const Source := preload("source.gd")

const WRITE := "(?<!var )\\b(\\w++)(?=(?:\\[.*\\])?(?:\\s*[-+*|]?=(?!=)|\\.\\w+\\())"
## The groups are a variable, and the class or the group that it is tested for before it is freed.
const FREE := (
	"\\bif (\\w+)(?| is (\\w+)|\\.is_in_group\\(\\s*&?[\"'](\\w+)).*:\\s+(?:.*\\n\\s+)?"
	+ "\\1\\.queue_free"
)

## Every script that was read, built-in ones included.
var all: Array[Source] = []

var _written: Dictionary[String, bool] = {}
var _freed: Dictionary[String, bool] = {}
var _project: Project
var _by_path: Dictionary[String, Source] = {}
var _classes: Dictionary[String, String] = {}


func _init(project: Project) -> void:
	_project = project
	for named in ProjectSettings.get_global_class_list():
		_classes[named["class"]] = named.path
	# The engine's list lacks the classes that are newer than the last import.
	for path in project.files(["gd"]):
		_classes[Patterns.group(Source.CLASS_NAME, project.text(path))] = path
	_classes.erase("")


## Null for a script that is missing or in another language.
func at(path: String) -> Source:
	if path not in _by_path:
		_by_path[path] = null
		if path.get_extension() == "gd" and FileAccess.file_exists(path):
			_by_path[path] = from_text(path, _project.text(path))
	return _by_path[path]


## The script of a global class, or null.
func named(title: String) -> Source:
	return at(_classes[title]) if title in _classes else null


func from_text(file: String, text: String) -> Source:
	var source := Source.new(file, text)
	var base := named(source.base_name)
	if source.base_name.get_extension() == "gd" or source.base_name.begins_with("uid://"):
		base = at(Resources.locate(source.base_name, file))
	if base:
		source.inherit(base)
	for found in Patterns.of(WRITE).search_all(source.own_code):
		_written[found.get_string(1)] = true
	for found in Patterns.of(FREE).search_all(source.own_code):
		_freed[found.get_string(2)] = true
	all.append(source)
	return source


## Whether any script changes a variable of this name, or calls a method of it.
func is_written(variable: String) -> bool:
	return variable in _written


## Whether any script frees a node because it is of this class, or in this group.
func is_freed(kind: String) -> bool:
	return kind in _freed


## The scripts of which this one makes objects, such as the states of a state machine.
func made_by(source: Source) -> Array[Source]:
	var made: Array[Source] = []
	for found in Patterns.of('\\b([A-Z]\\w+)\\.new\\(|load\\("(.*?\\.gd)"').search_all(source.code):
		var other := named(found.get_string(1))
		if found.get_string(2):
			other = at(Resources.locate(found.get_string(2), source.path))
		if other and other != source:
			made.append(other)
	return made

@tool
extends RefCounted
## One run of Playtest. It loads nothing of the game, and leaves all work to other processes.

const Finding := preload("finding.gd")
const ProjectSaves := preload("project_saves.gd")
const Process := preload("process.gd")

## The processes of one level, in their order, each with its share of the time.
const PARTS: Dictionary[String, float] = {"rehearsal": 0.4, "loop": 0.5, "restart": 0.1}

## Complete once `step` has returned false. Errors come first.
var findings: Array[Finding] = []
## The levels that are played. Empty until they have been found.
var levels: PackedStringArray = []
## Real seconds without a frame after which a game has hung.
var patience := 20.0

var _scenes: PackedStringArray
var _fixes: bool
var _folder := OS.get_temp_dir().path_join("wsrf-playtest-" + _random_name())
var _saves := ProjectSaves.new()
var _waiting: Array[Dictionary] = []
var _running: Dictionary[Process, Dictionary] = {}
var _work_done := 0.0
var _origins: Dictionary[String, Finding] = {}


## With no scenes it plays every level. With `fixes`, it then writes the fixes into the files.
func _init(scenes: PackedStringArray = [], fixes := false) -> void:
	_scenes = scenes
	_fixes = fixes
	_waiting.append({part = "levels", level = "", scenes = scenes, folder = "project"})


## Call it about once a frame. False once nothing is left.
func step() -> bool:
	for process: Process in _running.keys():
		if not process.poll(patience):
			var job := _running[process]
			_running.erase(process)
			_collect(process, job)
	if _fixes and findings and _waiting.is_empty() and _running.is_empty():
		_fixes = false
		var remedies := findings.map(func(finding: Finding) -> Dictionary: return finding.remedy)
		_waiting.append({part = "fixes", level = "", remedies = remedies, folder = "project"})
	var most := 1 if _saves.has_any() else maxi(1, OS.get_processor_count() >> 1)
	while _waiting and _running.size() < most:
		var job: Dictionary = _waiting.pop_front()
		_running[Process.new(_folder.path_join(job.folder), job)] = job
	if _running.is_empty():
		cancel()
	return not _running.is_empty()


## Ends the processes and removes their files. What was found so far stays.
func cancel() -> void:
	for process in _running:
		process.end()
		_keep_all(process)
	if _running:
		_saves.put_back()
	_running.clear()
	_waiting.clear()
	_fixes = false
	_remove(_folder)


## From 0 to 1.
func progress() -> float:
	var work := _work_done
	for process in _running:
		work += PARTS.get(_running[process].part, 0.0) * process.news.get("progress", 0.0)
	return work / levels.size() if levels else 0.0


## What is being done, in a few words.
func describe() -> String:
	for process in _running:
		var level: String = _running[process].level.get_file()
		if level:
			return "%s: %s" % [level, process.news.get("doing", "starting the game")]
	return "Looking for levels"


func _collect(process: Process, job: Dictionary) -> void:
	_keep_all(process)
	var result: Variant = process.news.get("result")
	if not process.news.get("is_done"):
		_keep(_mishap(process, job))
	elif job.part == "levels":
		for level: Dictionary in result:
			_waiting.append(level.merged({part = PARTS.keys()[0], folder = str(levels.size())}))
			levels.append(level.level)
	elif job.part == "fixes":
		for finding in findings:
			finding.is_fixed = result and not finding.remedy.is_empty()
	if job.part in PARTS:
		var later := PARTS.keys().slice(PARTS.keys().find(job.part) + 1)
		_work_done += PARTS[job.part]
		if result and later:
			_waiting.push_front(job.merged({part = later[0]}, true))
		else:
			for part: String in later:
				_work_done += PARTS[part]
			_saves.put_back()
	elif job.part == "levels":
		_saves.put_back()


func _mishap(process: Process, job: Dictionary) -> Dictionary:
	var doing: String = process.news.get("doing", "starting the game")
	var message := "The game hung while Playtest was %s. Look for a loop that never ends." % doing
	if not process.has_hung:
		var how := "crashed" if process.exit_code else "quit"
		message = "The game %s while Playtest was %s." % [how, doing]
		var at := process.last_words.rfind("ERROR: ")
		if at >= 0:
			var lines := process.last_words.substr(at + 7).split("\n").slice(0, 2)
			message += " Its last error: " + " ".join(" ".join(lines).split(" ", false))
	var code := "hung" if process.has_hung else "crashed"
	var node := "." if job.level else ""
	return {
		code = code, severity = Finding.ERROR, message = message, scene = job.level, node = node
	}


func _keep_all(process: Process) -> void:
	for row: Dictionary in process.news.get("findings", []):
		_keep(row)


## A fault is told once, however many instances and levels show it.
func _keep(row: Dictionary) -> void:
	var finding := Finding.new(row)
	if finding.origin in _origins:
		return
	_origins[finding.origin] = finding
	var is_milder := func(other: Finding) -> bool:
		return other.severity == Finding.WARNING and finding.severity == Finding.ERROR
	var at := findings.find_custom(is_milder)
	findings.insert(at if at >= 0 else findings.size(), finding)


static func _random_name() -> String:
	return "%d-%x" % [OS.get_process_id(), randi()]


static func _remove(path: String) -> void:
	var folder := DirAccess.open(path)
	if folder == null:
		return
	folder.include_hidden = true
	for name in folder.get_files() + folder.get_directories():
		if folder.dir_exists(name) and not folder.is_link(name):
			_remove(path.path_join(name))
		else:
			folder.remove(name)
	folder = null
	DirAccess.remove_absolute(path)

extends RefCounted
## The running game: it opens the level, lets time pass, and looks after the player.

signal level_entered

const SpawnPoints := preload("../../spawn_points.gd")
const Means := preload("means.gd")
const Reporter := preload("reporter.gd")

const FRAMES_A_SECOND := 60
## How long a level and its player may take to come, in seconds of play.
const OPENING_SECONDS := 5.0
## How long an operation may take, in seconds of play and in real ones.
const OPERATION_SECONDS := 30.0

var tree := Engine.get_main_loop() as SceneTree
## Where the player stands in a fresh level. Null if there is no player.
var home: Variant
## While this is set, the player's health is topped up, so that it dies only when it is meant to.
var protects_player := true
var deaths := 0

var _reporter: Reporter
var _level: Node
var _health: Dictionary = {}
## The sound players, each with the seconds for which it has played.
var _sounds: Dictionary[int, float] = {}


func _init(reporter: Reporter) -> void:
	_reporter = reporter
	tree.node_added.connect(_on_node_added)
	tree.process_frame.connect(_keep_sounds_in_time)
	tree.physics_frame.connect(_protect_player)
	WSRF.player_died.connect(_on_player_died)


static func first_scene() -> String:
	var first := SpawnPoints.locate(ProjectSettings.get_setting("wsrf/game/first_scene"))
	return first if first else main_scene()


static func main_scene() -> String:
	return SpawnPoints.locate(ProjectSettings.get_setting("application/run/main_scene"))


## Null while it is not loaded.
func level() -> Node:
	return _level if is_instance_valid(_level) and _level.is_inside_tree() else null


## Makes a scene the first of this process, so that the autoloads' `_ready` finds it as usual.
func boot(scene: String) -> void:
	var packed := load(scene) as PackedScene if scene else null
	var root := packed.instantiate() if packed else null
	if root:
		tree.root.add_child(root)
		tree.current_scene = root
	await frames(2)


## Begins a new game in the level, by way of the scene `entrance`. False if the level does not come.
func open(entrance: String) -> bool:
	Engine.time_scale = 1.0
	_health.clear()
	if tree.root.is_inside_tree():
		await finish(WSRF.start_game("", entrance))
	else:
		await boot(entrance)
	await until(WSRF.get_player, OPENING_SECONDS)
	if entrance != _reporter.job.level:
		await until(level, 1.0)
		if level() == null:
			await finish(WSRF.go_to(_reporter.job.level))
	await frames(2)
	note_player()
	_reporter.say(_reporter.doing())
	return level() != null


## If what was taken for a level is a main scene, makes the level in it the one that is played.
func descend() -> void:
	if _level.find_children("*", "WSRFWorld", false, false):
		return
	for world in _level.find_children("*", "WSRFWorld", true, false):
		var inner := world.get_parent()
		if inner.scene_file_path and WSRF.get_world_id(inner) == WSRF.get_current_world_id():
			_level = inner
			_reporter.job.level = inner.scene_file_path
			return


func note_player() -> void:
	var player := WSRF.get_player()
	home = player.get("global_transform") if player else null
	_health = Means.health_of(player) if player else {}


func go_home() -> void:
	if home != null and WSRF.get_player():
		WSRF.place_player(home)
	await frames(2)


## Waits for an operation. Null if it never ends, which is a finding.
func finish(ticket: WSRFTicket) -> WSRFResult:
	var real_end := Time.get_ticks_msec() + OPERATION_SECONDS * 1000.0
	var last_frame := Engine.get_process_frames() + OPERATION_SECONDS * FRAMES_A_SECOND
	while ticket.result == null:
		if Engine.get_process_frames() > last_frame and Time.get_ticks_msec() > real_end:
			var message := 'While Playtest was %s, the operation "%s" never left its phase "%s".'
			_reporter.find("hung", message % [_reporter.doing(), ticket.kind, ticket.phase])
			return null
		# A game that ends its transitions by hand may be waiting for a key.
		if ticket.phase == "transition" and Engine.get_process_frames() % 300 == 0:
			WSRF.continue_transition(ticket.id)
		await tree.process_frame
	return ticket.result


func frames(count: int) -> void:
	for _frame in count:
		await tree.process_frame


func seconds(count: float) -> void:
	await frames(roundi(count * FRAMES_A_SECOND))


## False if the condition does not come true within that many seconds of play.
func until(condition: Callable, most: float) -> bool:
	for _frame in roundi(most * FRAMES_A_SECOND):
		if condition.call():
			return true
		await tree.process_frame
	return false


func _on_node_added(node: Node) -> void:
	if node.scene_file_path == _reporter.job.level:
		_level = node
		level_entered.emit()
	elif node.get_class().begins_with("AudioStreamPlayer"):
		_sounds[node.get_instance_id()] = 0.0


func _on_player_died(_index: int) -> void:
	deaths += 1


func _protect_player() -> void:
	var player := WSRF.get_player() if protects_player and _health else null
	for path: String in _health if player else {}:
		var now: Variant = Means.read(player, path)
		if Means.is_number(now) and now > 0 and now < _health[path]:
			Means.write(player, path, _health[path])


## Sounds play in real time, and the game runs far faster. A script may be waiting for one to end.
func _keep_sounds_in_time() -> void:
	for id: int in _sounds.keys():
		var sound := instance_from_id(id) as Node
		if sound == null:
			_sounds.erase(id)
		elif not (sound.has_connections("finished") and sound.get("playing")):
			_sounds[id] = 0.0
		elif sound.can_process():
			_sounds[id] += sound.get("pitch_scale") / FRAMES_A_SECOND
			var stream: AudioStream = sound.get("stream")
			var loops: bool = stream.get("loop") or stream.get("loop_mode")
			if not loops and stream.get_length() > 0.0 and _sounds[id] > stream.get_length():
				sound.call("stop")
				sound.emit_signal("finished")

extends WSRFTest
## What the oracle tests share. `WSRF_SEEDS=100..300` plays those seeds and not the usual few.

signal hopped

const Portrait := preload("portrait.gd")
const Mischief := preload("mischief.gd")

var level: Node

var _zoo: PackedScene


func before_each():
	timeout_seconds = 120.0 + 60.0 * seeds().size()


func after_each():
	await leave()
	# The audio thread lets go of a sound a moment after it has stopped.
	OS.delay_msec(200 * slowness())
	await frames(2)


func seeds() -> Array:
	var ends := OS.get_environment("WSRF_SEEDS").split("..", false)
	return range(int(ends[0]), int(ends[1])) if ends else [1, 2]


## Loads the zoo, and returns before it has processed. `prepare` gets each actor beforehand.
func enter(prepare := func(_actor): pass) -> void:
	await frames(1)
	if _zoo == null:
		_zoo = _load_zoo()
	level = _zoo.instantiate()
	Mischief.actors_of(level).map(prepare)
	get_tree().root.add_child(level)
	get_tree().current_scene = level
	# The level's code has just made this one.
	prepare.call(level.get_node("Flat/Wisp"))
	await settled()


func leave() -> void:
	if is_instance_valid(level):
		level.free()
	await frames(1)


func start_over(prepare := func(_actor): pass) -> void:
	await leave()
	await WSRF.new_game().wait()
	await enter(prepare)


## Waits for the deferred calls of this frame, and not for the next frame.
func settled() -> void:
	for _hop in 50:
		hopped.emit.call_deferred()
		await hopped


func assert_alike(expected: Portrait, excused: Array, note: String) -> bool:
	var lines := Portrait.new(level).differences(expected, excused + Portrait.HIDDEN_LAYOUT)
	return assert_true(lines.is_empty(), "%s\n%s" % [note, "\n".join(lines)])


## Without the other extension, of whose classes the Mimic is made, a bare node stands in for it.
static func _load_zoo() -> PackedScene:
	var stand_in := PackedScene.new()
	if not ClassDB.class_exists("NativeFoe"):
		var bare := Node2D.new()
		stand_in.pack(bare)
		bare.free()
		stand_in.take_over_path("res://oracle/zoo/mimic.tscn")
	return load("res://oracle/zoo/level.tscn")

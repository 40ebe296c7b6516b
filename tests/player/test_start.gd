extends "base.gd"
## A player whose start takes a while gets to the end of it again. Any other stays the same node.

const WAIT := "await get_tree().create_timer(0.1).timeout"
const LATE := {
	"timer": "func _ready():\n\t%s\n\tcan_move = true",
	"helper": "func _ready():\n\tappear.call_deferred()\nfunc appear():\n\t%s\n\tcan_move = true",
	"own signal":
	"""
func _ready():
	$Clock.start(0.1)
	enter(true)
func enter(is_slow):
	if is_slow:
		await $Clock.timeout
	can_move = true
""",
	"optional":
	"func _ready():\n\tappear()\nfunc appear():\n\tif visible:\n\t\t%s\n\tcan_move = true",
	"state":
	"""
enum {SPAWN, IDLE}
func _ready():
	enter(SPAWN)
func enter(state):
	match state:
		SPAWN:
			%s
			enter(IDLE)
		IDLE:
			can_move = true
""",
	"part": "@onready var intro = $Intro\nfunc _ready():\n\tintro.play()",
	"tween": "func _ready():\n\tcreate_tween().tween_callback(set.bind('can_move', true))",
	"connection":
	"func _ready():\n\tget_tree().create_timer(0.1).timeout.connect(set.bind('can_move', true))",
}
const PROMPT := {
	"attack": "func attack():\n\t%s\n\tcan_move = false",
	"parent": "func _ready():\n\tawait get_parent().ready\n\tvisible = true",
	"state": "func _ready():\n\tenter(0)\nfunc enter(to):\n\tif to == 1:\n\t\t%s\n\t\thide()",
	"dies":
	"""
func _ready():
	check()
func check():
	if coins < 0:
		die()
func die():
	%s
	hide()
""",
	"blinks":
	"func _ready():\n\twhile true:\n\t\tawait Engine.get_main_loop().process_frame\n\t\tshow()",
	"bobs": "func _ready():\n\tcreate_tween().set_loops().tween_interval(0.1)",
}


func after_each():
	# The engine leaks the timer of a node that is freed while it awaits it.
	await frames(10)


func form(source: String, values := {}) -> Node:
	var intro := "func play():\n\t%s\n\tget_parent().can_move = true" % WAIT
	var parts := [with(Timer.new(), {name = "Clock"}), scripted(make("Node", "Intro"), intro)]
	var variables := "var can_move := false\nvar coins := 0\n"
	values = values.merged({persistent_properties = ["coins"]})
	return hero(variables + source.replace("%s", WAIT), values, parts)


func test_it_is_unlocked_after_a_respawn_and_a_load():
	for kind in LATE:
		await start_over()
		await begin_with(form(LATE[kind]))
		await frames(10)
		me().coins = 7
		await ends(WSRF.quick_save())
		for request in [WSRF.respawn, WSRF.respawn, WSRF.quick_load]:
			await ends(request.call())
			await frames(10)
			assert_eq([me().can_move, me().coins], [true, 7], kind)
			assert_stands(me(), 11)


func test_it_is_unlocked_after_a_respawn_in_another_level():
	await begin_with(form(LATE.timer))
	await frames(10)
	await open_scene(MINES)
	await frames(10)
	await ends(WSRF.respawn())
	await frames(10)
	assert_true(me().can_move)


func test_only_the_player_who_died_is_recreated():
	var second := with(form(LATE.timer), {name = "Second"})
	await begin_with(form(LATE.timer), {}, [second])
	await frames(10)
	var first := me(0)
	await ends(WSRF.respawn_at(named("Camp"), 1))
	await frames(10)
	assert_eq([me(0), me(1), me(1).can_move], [first, named("Second"), true])


func test_any_other_stays_the_same_node():
	for kind in PROMPT:
		await start_over()
		await begin_with(form(PROMPT[kind]))
		var id := me().get_instance_id()
		await frames(10)
		await ends(WSRF.respawn())
		await ends(WSRF.quick_load())
		assert_eq(me().get_instance_id(), id, kind)


func test_one_that_takes_its_own_baseline_stays_the_same_node():
	var source: String = LATE.timer + "\n\t$State.recapture_initial_state()"
	await begin_with(form(source, {capture_timing = StateComponent.CAPTURE_MANUAL}))
	await frames(10)
	var id := me().get_instance_id()
	await ends(WSRF.respawn())
	assert_eq([me().get_instance_id(), me().can_move], [id, true])


func test_one_that_cannot_be_recreated_says_so():
	var values := {restore_mode = StateComponent.RESTORE_SCRIPT, tracked_properties = [":"]}
	await begin_with(form(LATE.timer, values))
	await frames(10)
	expect_warning("Set capture_timing to Manual")
	await ends(WSRF.respawn())

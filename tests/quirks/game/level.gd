extends Node2D
## Each case does what a game would do, and returns what it saw. WSRF gets that right only while the
## engine keeps the undocumented behaviour that the case is named after.

const Item := preload("item.gd")
const EXPECTED := {
	"auto_names": {"has_new_name": true, "x": 7.0},
	"awaits": {"is_recreated": true, "has_resumed": true},
	"callables": {"is_recreated": true, "heard": ["array", "bound", "lambda", "rpc", "unbound"]},
	"overlaps": {"heard": ["in", "out", "in", "out"]},
	"holders": {"own": [0], "shared": [1], "in_duplicate": [1]},
	"script_getters": {"plain_follows": true, "computed_follows": false},
	"tweens": {"trap_runs": false, "gate_runs": true, "names": ["Mesh", "Mesh"]},
	"unique_ids": {"is_recreated": true, "in_hand": ["Sword", "Pet"], "x": 9.0},
	"without_init": {"prices": [5, 8], "inits": 0},
}

var heard := []
var tally := [0]
var rows := [[0]]
var has_resumed := false
var plain: Node
var computed: Node:
	get:
		return computed


func auto_names():
	var old_name = $Nest.egg.name
	$Nest.egg.position.x = 7
	var data = WSRF.build_save_data()
	await WSRF.reset_actor($Nest).wait()
	await WSRF.apply_save_data(data).wait()
	return {"has_new_name": $Nest.egg.name != old_name, "x": $Nest.egg.position.x}


func awaits():
	_wait_for_bell()
	var is_recreated = await _recreate_bell()
	$Bell.rang.emit(1)
	return {"is_recreated": is_recreated, "has_resumed": has_resumed}


func callables():
	var on_exit := func(): heard.append("exit")
	$Bell.rang.connect(func(_times): heard.append("lambda"))
	$Bell.rang.connect(_hear.bind("bound"))
	$Bell.rang.connect(_hear_nothing.unbind(1))
	$Bell.rang.connect(_hear_remotely)
	$Bell.rang.connect(heard.append.bind("array").unbind(1))
	$Bell.tree_exiting.connect(on_exit)
	var is_recreated = await _recreate_bell()
	$Bell.rang.emit(1)
	heard.sort()
	return {"is_recreated": is_recreated, "heard": heard.duplicate()}


func overlaps():
	var pool := Area2D.new()
	var player := CharacterBody2D.new()
	for node in [pool, player]:
		var shape := CollisionShape2D.new()
		shape.shape = CircleShape2D.new()
		node.add_child(shape)
	var component := StateComponent.new()
	component.behavior_preset = StateComponent.PRESET_PLAYER
	player.add_child(component)
	var seen := []
	pool.body_entered.connect(func(_body): seen.append("in"))
	pool.body_exited.connect(func(_body): seen.append("out"))
	add_child(pool)
	add_child(player)
	for _time in 2:
		for _step in 6:
			await get_tree().physics_frame
		await WSRF.reset_actor(player, WSRF.REASON_PLAYER_DEATH).wait()
	player.free()
	pool.free()
	return {"heard": seen}


## If a count were wrong, a reset would take the level's data for the actor's own.
func holders():
	var made := Node.new()
	made.set_meta("own", [0])
	made.set_meta("shared", tally)
	made.set_meta("duplicate", rows.duplicate())
	made.add_child(StateComponent.new())
	WSRF.assign_id(made, "holder")
	add_child(made)
	await get_tree().process_frame
	for list in [made.get_meta("own"), tally, rows[0]]:
		list[0] = 1
	await WSRF.reset_actor(made).wait()
	return {"own": made.get_meta("own"), "shared": tally, "in_duplicate": rows[0]}


## A variable with a getter is not searched for the old node, since reading it runs game code.
func script_getters():
	plain = $Bell
	computed = $Bell
	await _recreate_bell()
	return {
		"plain_follows": is_instance_valid(plain), "computed_follows": is_instance_valid(computed)
	}


func tweens():
	var running := []
	for mesh in [$Trap/Mesh, $Gate/Mesh]:
		running.append(mesh.create_tween())
		running[-1].tween_property(mesh, "position:y", 60.0, 60.0)
	await WSRF.reset_actor($Trap).wait()
	await get_tree().process_frame
	return {
		"trap_runs": running[0].is_running(),
		"gate_runs": running[1].is_running(),
		"names": [str($Trap/Mesh.name), str($Gate/Mesh.name)],
	}


func unique_ids():
	var old_id = $Yard/Guard.get_instance_id()
	$Yard/Guard.free()
	await WSRF.reset_region("*", WSRF.REASON_REST).wait()
	return {
		"is_recreated": $Yard/Guard.get_instance_id() != old_id,
		"in_hand": $Yard/Guard/Body/Hand.get_children().map(func(child): return str(child.name)),
		"x": $Yard/Guard/Body/Hand/Pet.position.x,
	}


func without_init():
	$Nest.items = [Item.new(5), Item.Gem.new(8)]
	var data = WSRF.build_save_data()
	await WSRF.reset_actor($Nest).wait()
	Item.inits = 0
	await WSRF.apply_save_data(data).wait()
	return {"prices": $Nest.items.map(func(item): return item.price), "inits": Item.inits}


func _recreate_bell():
	var old_id = $Bell.get_instance_id()
	await WSRF.reset_actor($Bell).wait()
	return $Bell.get_instance_id() != old_id


func _wait_for_bell():
	await $Bell.rang
	has_resumed = true


func _hear(_times, word):
	heard.append(word)


@rpc
func _hear_remotely(_times):
	heard.append("rpc")


func _hear_nothing():
	heard.append("unbound")

# needs: threads
extends WSRFTest
## Calls from another thread print one error, change nothing, and never leave a ticket open.

## These read no state of WSRF's, so a thread that builds a level may use them.
const FREE_ON_WSRF := [
	"assign_id",
	"get_reason_manual",
	"get_reason_player_death",
	"get_reason_region",
	"get_reason_rest",
]
## A site's other methods only read and write its own properties.
const CHECKED_ON_SITE := ["activate", "discover", "get_site_id", "get_state", "interact", "rest"]


class ThreadedBridge:
	signal written

	func _save_project(_data, _slot):
		await written


func test_each_method_of_wsrf_is_turned_away():
	var started := []
	var note := func(ticket): started.append(ticket)
	WSRF.operation_started.connect(note)
	var slot := WSRF.active_slot
	var methods := ClassDB.class_get_method_list("WSRF", true)
	assert_true(methods.size() > 40)
	for method in methods:
		if method.name not in FREE_ON_WSRF:
			await assert_turned_away(WSRF, method)
	await frames(2)
	assert_eq(started, [])
	assert_eq(WSRF.active_slot, slot)
	WSRF.operation_started.disconnect(note)


func test_each_method_of_a_site_is_turned_away_or_works():
	var site := RestSite.new()
	for method in ClassDB.class_get_method_list("RestSite", true):
		var name: String = method.name
		if name in CHECKED_ON_SITE:
			await assert_turned_away(site, method)
		elif name.begins_with("set_"):
			await on_thread(Callable(site, name).bind(site.get(name.trim_prefix("set_"))))
		elif name == "copy_profile":
			await on_thread(site.copy_profile.bind(RestSiteProfile.new()))
		else:
			await on_thread(Callable(site, name).bindv(arguments_for(method)))
	assert_eq(logged("error").size(), CHECKED_ON_SITE.size())
	site.free()


## Each call either works, or prints the one error. Any other error or a panic fails the test.
func test_no_method_of_a_node_in_play_misleads_a_thread():
	var actor := Area3D.new()
	var nodes := []
	for type in ClassDB.get_inheriters_from_class("Node"):
		if ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION and type != "WSRFInteraction":
			nodes.append(ClassDB.instantiate(type))
			actor.add_child(nodes.back(), true)
	actor.get_node("StateComponent").stable_id = "actor"
	actor.get_node("RestSite").profile = RestSiteProfile.new()
	actor.get_node("WSRFStreamCell").scene_path = "res://runner/empty.tscn"
	actor.get_node("WSRFWorld").world_id = "inner"
	WSRF.assign_id(actor, "actor")
	add(actor)
	await frames(2)
	expect_error("was called from another thread, and works only on the main thread", -1)
	var refused := []
	for object in nodes + [actor.get_node("RestSite").profile]:
		for method in ClassDB.class_get_method_list(object.get_class(), true):
			if method.name == "mark_consumed" or method.name.begins_with("_"):
				continue
			var call := "%s.%s" % [object.get_class(), method.name]
			var errors := logged("error").size()
			await on_thread(Callable(object, method.name).bindv(present_values(object, method)))
			assert_true(logged("error").size() <= errors + 1, call)
			if logged("error").size() > errors:
				refused.append(call)
			else:
				assert_false(is_watched(object, method.name), call)
	for method in ["get_scoped_id", "is_consumed", "is_registered", "get_broken_paths"]:
		assert_has(refused, "StateComponent." + method)


## Whether the method makes a change of which WSRF must hear.
func is_watched(object: Object, method: String) -> bool:
	if method.begins_with("get_") or method in ["set_stable_id", "set_thumbnail_view"]:
		return false
	return object.get_class() in ["StateComponent", "RestSite", "RestSiteProfile", "WSRFRegion"]


func present_values(object: Object, method: Dictionary) -> Array:
	var property: String = method.name.trim_prefix("set_")
	if method.name == "copy_profile":
		return [RestSiteProfile.new()]
	if method.name == "set_profile_path":
		return ["res://other.tres"]
	var is_setter: bool = property != method.name and property in object
	return [object.get(property)] if is_setter else arguments_for(method)


func test_an_actor_in_a_thread_group_can_mark_itself_consumed():
	var source := "extends Node\nfunc _process(_delta): $State.mark_consumed()"
	var actor: Node = write_script("res://made/grouped.gd", source).new()
	var component := StateComponent.new()
	component.name = "State"
	component.behavior_preset = StateComponent.PRESET_UNIQUE_PICKUP
	actor.add_child(component)
	WSRF.assign_id(actor, "grouped")
	actor.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	add(actor)
	await frames(3)
	assert_true(component.is_consumed())


func test_a_hook_may_end_on_another_thread():
	var bridge := ThreadedBridge.new()
	WSRF.bridge = bridge
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	var level := Node.new()
	var site := RestSite.new()
	var component := StateComponent.new()
	component.stable_id = "site"
	level.add_child(component)
	level.add_child(site)
	WSRF.assign_id(level, "site")
	add(level)
	await frames(2)
	var ticket := site.activate()
	await until(func(): return bridge.written.has_connections())
	await on_thread(func(): bridge.written.emit())
	await until(func(): return ticket.result != null)
	assert_eq(ticket.result.code, "ok")


func test_a_stream_cell_turns_a_thread_away():
	var cell := WSRFStreamCell.new()
	for method in ClassDB.class_get_method_list("WSRFStreamCell", true):
		if method.name == "get_room":
			await assert_turned_away(cell, method)
	assert_eq(logged("error").size(), 1)
	cell.free()


func test_a_thread_may_name_a_node_and_read_the_reasons():
	var node := Node.new()
	await on_thread(func(): WSRF.assign_id(node, "room"))
	assert_eq(node.get_meta_list().map(node.get_meta), ["room"])
	for method: String in FREE_ON_WSRF.slice(1):
		assert_eq(await on_thread(Callable(WSRF, method)), WSRF.call(method))
	node.free()


func test_a_thread_that_awaits_its_ticket_goes_on():
	expect_error("WSRF.quick_save was called from another thread")
	var codes := []
	var save := func():
		var ended := WSRF.quick_save().wait()
		# The main thread runs its deferred calls before this thread listens.
		OS.delay_msec(100)
		var result: WSRFResult = await ended
		codes.append(result.code)
	await on_thread(func(): save.call())
	await until(func(): return not codes.is_empty())
	assert_eq(codes, ["not_allowed"])


func test_save_data_from_a_thread_is_empty_and_does_not_load():
	expect_error("WSRF.build_save_data was called from another thread")
	var data: Dictionary = await on_thread(func(): return WSRF.build_save_data())
	assert_eq(data, {})
	assert_false(WSRF.apply_save_data(data).accepted)


func assert_turned_away(object: Object, method: Dictionary) -> void:
	var call := "%s.%s" % [object.get_class(), method.name]
	expect_error(call + " was called from another thread")
	var answer = await on_thread(Callable(object, method.name).bindv(arguments_for(method)))
	assert_has(logged("error").back(), "call_deferred", call)
	if method["return"]["class_name"] != "WSRFTicket" or method.name == "get_current_operation":
		assert_true(not answer, call)
		return
	assert_false(answer.accepted, call)
	var result: WSRFResult = await answer.wait()
	assert_eq([result.status, result.code], [WSRFResult.STATUS_REJECTED, "not_allowed"], call)


func arguments_for(method: Dictionary) -> Array:
	var required: Array = method.args.slice(0, method.args.size() - method.default_args.size())
	return required.map(func(argument): return type_convert(null, argument.type))


func on_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	await until(func(): return not thread.is_alive())
	return thread.wait_to_finish()

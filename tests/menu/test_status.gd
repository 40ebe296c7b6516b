extends "res://menu/fixture.gd"
## What the default presenter shows of operations: the fade, the saving mark and failures.


class Bridge:
	signal released

	func _prepare_destination(_site):
		await released

	func _save_project(_data, _slot):
		await released
		return false

	func _apply_rest_effects(_ticket):
		return false


class Notified:
	var texts := []

	func _show_notification(text):
		texts.append(text)


func part(title: String) -> Control:
	return get_tree().root.get_node("WSRFPresenter").find_child(title, true, false)


func test_the_world_changes_in_the_dark_and_a_long_wait_gets_a_bar():
	await open_lit_camp()
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.1)
	WSRF.bridge = Bridge.new()
	var ticket := WSRF.fast_travel(tower)
	await until(func(): return ticket.phase == "prepare")
	assert_eq(part("Curtain").color.a, 1.0)
	await until(part("Progress").is_visible_in_tree)
	WSRF.bridge.released.emit()
	assert_true((await ticket.wait()).ok)
	await until(func(): return not part("Curtain").visible)
	assert_false(part("Progress").visible)


func test_a_cancelled_fade_lifts_and_reports_nothing():
	await open_lit_camp()
	ProjectSettings.set_setting("wsrf/ui/fade_seconds", 0.5)
	var ticket := camp.rest()
	await until(part("Curtain").is_visible_in_tree)
	WSRF.cancel_operation(ticket.id)
	await until(func(): return not part("Curtain").visible)
	assert_false("Could not rest" in on_screen())


func test_a_save_is_marked_and_a_failure_is_shown():
	await open_lit_camp()
	await WSRF.quick_save().wait()
	assert_has(on_screen(), "Saved")
	WSRF.bridge = Bridge.new()
	var result = await camp.rest().wait()
	assert_has(on_screen(), "Could not rest")
	assert_has(on_screen(), result.message)
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	camp.apply_preset(RestSite.PRESET_SAVE_POINT)
	expect_error("_save_project returned false")
	WSRF.run_action(camp, "save")
	await until(func(): return "Saving…" in on_screen())
	WSRF.bridge.released.emit()
	await until(func(): return "Could not save" in on_screen())
	assert_false(part("SavingMark").visible)


func test_an_automatic_save_that_fails_is_printed_and_shown_by_any_presenter():
	await open_lit_camp()
	expect_error("rest ended with invalid_slot", 2)
	WSRF.active_slot = "x".repeat(200)
	var result = await camp.rest().wait()
	assert_has(on_screen(), "Could not save")
	assert_has(on_screen(), result.message)
	WSRF.presenter = Notified.new()
	await camp.rest().wait()
	assert_eq(WSRF.presenter.texts, ["Could not save\n" + result.message])


func test_a_notification_goes_by_itself_also_in_a_paused_game():
	# Frames are not held to real time, so a slow disk's save would outlast the notification.
	await open_lit_camp(func(root): root.get_node("Camp/RestSite").save_on_activation = false)
	get_tree().paused = true
	assert_has(on_screen(), "Camp activated")
	await until(func(): return "Camp activated" not in on_screen())


func test_the_very_first_operation_is_shown_too():
	write_file("user://wsrf/broken.json", "{")
	assert_has(await in_new_process("first_shows", ["quick_load"]), "Could not load")
	assert_has(await in_new_process("first_shows", ["quick_save"]), "Saved")


func first_shows(request: String):
	assert_false(get_tree().root.has_node("WSRFPresenter"))
	await WSRF.call(request, "broken").wait()
	return on_screen()

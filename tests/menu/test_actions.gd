extends "res://menu/fixture.gd"
## The model, availability and `run_action`, through a presenter that shows nothing.

var shown = preload("res://menu/recorder.gd").new()


class Bridge:
	var tags = []
	var check := func(_action): pass

	func _get_tags(_player_index):
		return tags

	func _check_action(entry, _site_id, _player_index):
		check.call(entry)


func before_each():
	super()
	WSRF.presenter = shown


func after_each():
	for tag in ["Quest.Forge", "Status.Cursed"]:
		WSRF.remove_tag(tag)
	TranslationServer.clear()


func entry(id: String) -> WSRFMenuAction:
	var found := WSRF.get_menu_model(camp).actions.filter(func(one): return one.id == id)
	return found[0] if found else null


func test_entries_go_by_order_then_id():
	await open_camp()
	camp.actions.append_array([action("zeal", {order = 5}), action("level_up", {order = 5})])
	var model := WSRF.get_menu_model(camp)
	assert_eq(ids(model), ["rest", "level_up", "zeal", "fast_travel", "leave"])
	assert_eq([model.title, model.site_id], ["Camp", camp.get_site_id()])
	assert_eq(entry("level_up").label, "Level Up")


func test_what_the_site_can_do():
	await open_camp()
	camp.apply_preset(RestSite.PRESET_SANCTUARY)
	assert_eq([entry("rest").enabled, entry("save").enabled], [true, true])
	await tower.discover().wait()
	assert_eq(entry("fast_travel").reason, "Nowhere to go yet")
	await tower.activate().wait()
	assert_eq([entry("fast_travel").enabled, entry("fast_travel").reason], [true, ""])
	camp.is_travel_origin = false
	camp.can_rest = false
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_DISABLED)
	for id in ["rest", "fast_travel", "save"]:
		assert_false(entry(id).enabled, id)
		assert_eq(WSRF.run_action(camp, id).result.code, "action_unavailable")


func test_destinations_are_the_other_sites_and_locked_ones_are_optional():
	await open_camp()
	await camp.activate().wait()
	assert_eq(WSRF.get_menu_model(camp).destinations.size(), 0)
	await tower.discover().wait()
	var place: WSRFSiteInfo = WSRF.get_menu_model(camp).destinations[0]
	assert_eq([place.display_name, place.world_name, place.locked], ["Tower", "Valley", true])
	ProjectSettings.set_setting("wsrf/ui/show_locked_destinations", false)
	assert_eq(WSRF.get_menu_model(camp).destinations.size(), 0)


func test_tags_come_from_the_game_and_the_bridge():
	await open_camp()
	var forge := action("forge", {required_tags = "Quest", blocked_tags = "Status.Cursed"})
	forge.disabled_reason = "The smith is away"
	camp.actions.append(forge)
	assert_eq([entry("forge").enabled, entry("forge").reason], [false, "The smith is away"])
	WSRF.add_tag("quest.forge")
	assert_true(entry("forge").enabled)
	WSRF.bridge = Bridge.new()
	for tags in [["Status.Cursed"], [&"Status.Cursed"], PackedStringArray(["Status.Cursed.Deep"])]:
		WSRF.bridge.tags = tags
		assert_false(entry("forge").enabled)
	forge.when_unavailable = RestSiteAction.UNAVAILABLE_HIDDEN
	assert_eq(entry("forge"), null)
	assert_eq(WSRF.run_action(camp, "forge").result.code, "action_unavailable")
	expect_error("must return an array of strings")
	WSRF.bridge.tags = 7
	assert_true(entry("forge").enabled)


func test_the_bridge_has_the_last_word():
	await open_camp()
	camp.actions.append(action("secret", {required_tags = "Never", when_unavailable = 1}))
	WSRF.bridge = Bridge.new()
	WSRF.bridge.check = func(one):
		one.visible = one.id != "leave"
		one.enabled = one.id != "rest"
		one.reason = "Enemies are near"
	assert_eq(ids(WSRF.get_menu_model(camp)), ["rest", "secret", "fast_travel"])
	assert_eq([entry("rest").reason, entry("secret").reason], ["Enemies are near", ""])
	assert_has(WSRF.run_action(camp, "rest").result.message, "Enemies are near")
	assert_true(WSRF.run_action(camp, "secret").accepted)


func test_a_bad_query_is_reported_and_keeps_the_action_shut():
	expect_error("at column 8")
	await open_camp(func(root): root.get_node("Camp/RestSite").actions[0].blocked_tags = "A and (")
	assert_false(entry("rest").enabled)


func test_the_games_own_action():
	await open_lit_camp()
	camp.actions.append(action("craft"))
	var result = await WSRF.run_action(camp, "craft").wait()
	assert_eq(result.status, WSRFResult.STATUS_SUCCEEDED_WITH_WARNINGS)
	assert_has(result.warnings[0], "action_requested")
	var heard := []
	WSRF.action_requested.connect(func(id, site, index): heard.append([id, site, index]))
	WSRF.open_menu(camp)
	var ticket := WSRF.run_action(camp, "craft")
	assert_eq([ticket.kind, heard, WSRF.is_menu_open()], ["action", [], false])
	assert_eq((await ticket.wait()).status, WSRFResult.STATUS_SUCCEEDED)
	assert_eq(heard, [["craft", camp.get_site_id(), 0]])


func test_built_in_actions_give_their_own_tickets():
	await open_lit_camp()
	camp.apply_preset(RestSite.PRESET_SANCTUARY)
	for pair in [["rest", "rest", false], ["save", "save", true], ["leave", "action", false]]:
		WSRF.open_menu(camp)
		var ticket := WSRF.run_action(camp, pair[0])
		assert_true((await ticket.wait()).ok)
		assert_eq([ticket.kind, WSRF.is_menu_open()], [pair[1], pair[2]])


func test_bad_calls_change_nothing():
	await open_camp()
	var gone := Node.new()
	var freed: Variant = gone
	gone.free()
	for site in ["nowhere", null, 4, freed, player]:
		assert_eq(WSRF.run_action(site, "rest").result.code, "unknown_site")
		assert_eq([WSRF.get_menu_model(site), WSRF.open_menu(site)], [null, false])
	assert_eq(WSRF.run_action(camp, "dance").result.code, "unknown_action")
	assert_eq(WSRF.run_action(camp, "leave", -1).result.code, "no_player")
	WSRF.close_menu()
	assert_eq(shown.calls, [])


func test_one_menu_at_a_time_and_it_follows_the_game():
	await open_lit_camp()
	var signals := []
	WSRF.menu_opened.connect(func(site, index): signals.append([site, index]))
	WSRF.menu_closed.connect(func(): signals.append("closed"))
	camp.actions[0].blocked_tags = "Status"
	assert_eq(
		[WSRF.open_menu(camp), WSRF.open_menu(camp), WSRF.open_menu(tower)], [true, true, false]
	)
	assert_eq(shown.prompt, null)
	WSRF.add_tag("Status.Cursed")
	await frames(3)
	assert_false(shown.model.actions[0].enabled)
	WSRF.close_menu()
	assert_eq(shown.calls, ["show", "update", "hide"])
	assert_eq(signals, [[camp.get_site_id(), 0], "closed"])


func test_the_menu_closes_when_the_player_or_the_site_is_taken_away():
	await open_lit_camp()
	for away in [WSRF.respawn, WSRF.quick_load, WSRF.new_game, get_tree().reload_current_scene]:
		assert_true(WSRF.open_menu(get_tree().current_scene.get_node("Camp")))
		away.call()
		await settle()
		assert_false(WSRF.is_menu_open(), str(away))


func test_a_handler_may_close_the_menu_that_is_opening():
	await open_lit_camp()
	WSRF.menu_opened.connect(func(_site, _index): WSRF.close_menu())
	WSRF.open_menu(camp)
	assert_eq([WSRF.is_menu_open(), shown.model], [false, null])


func test_texts_are_translated():
	var words := Translation.new()
	words.locale = TranslationServer.get_locale()
	var german := {
		"Camp": "Lager",
		"Tower": "Turm",
		"Valley": "Tal",
		"Rest": "Rasten",
		"{name} activated": "{name} entfacht",
		"You can't rest here": "Hier nicht",
	}
	for word in german:
		words.add_message(word, german[word])
	TranslationServer.add_translation(words)
	await open_lit_camp()
	camp.can_rest = false
	var model := WSRF.get_menu_model(camp)
	assert_eq(
		[model.title, entry("rest").label, entry("rest").reason], ["Lager", "Rasten", "Hier nicht"]
	)
	assert_eq(
		[model.destinations[0].display_name, model.destinations[0].world_name], ["Turm", "Tal"]
	)
	assert_eq(shown.notifications[-1], "Lager entfacht")


func test_an_activation_is_presented_once_with_its_sound():
	await open_camp()
	var sound := AudioStreamWAV.new()
	sound.data = PackedByteArray(range(4410))
	sound.loop_mode = AudioStreamWAV.LOOP_FORWARD
	sound.loop_end = 4000
	camp.activation_sound = sound
	camp.activation_animation = "kneel"
	camp.discovery_message = ""
	tower.show_messages = false
	var seen := []
	WSRF.activation_presentation_requested.connect(
		func(one):
			var speaker := get_tree().root.get_node_or_null("WSRFSound")
			seen.append([one.site, one.player, one.message, one.activation_animation])
			seen.append([one.sound_played, speaker != null and speaker.playing])
	)
	for site in [tower, camp, camp]:
		await site.activate().wait()
	assert_eq(seen.slice(0, 2), [[tower, player, "", ""], [false, false]])
	assert_eq(seen.slice(2), [[camp, player, "Camp activated", "kneel"], [true, true]])
	assert_eq(shown.notifications, ["Camp activated"])
	# The mixer lets go of the stream in its own time.
	var held = weakref(sound)
	sound = null
	camp.activation_sound = null
	await until(func(): return held.get_ref() == null)

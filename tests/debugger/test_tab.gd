@tool
extends WSRFTest

# needs: editor, other-extension

var _tab: Control


func test_shows_and_steers_a_game_that_runs_under_the_editor():
	timeout_seconds = 180
	await _open_tab()
	assert_has(_why(), "Run the game")
	assert_true(_button("Reset Region").disabled)
	EditorInterface.play_custom_scene("res://debugger/castle.tscn")
	if not await until(func(): return _result("save") == "ok" and _state("Skeleton") == "dead", 90):
		return
	await _check_lists()
	await _check_answers()
	await _check_buttons()


func after_each():
	EditorInterface.stop_playing_scene()


func _check_lists():
	var states = ["castle.tscn", "Well", "Gatehouse", "Player", "Crate", "Frog", "Warden"]
	assert_eq(
		states.map(_state),
		["current", "checkpoint", "activated", "alive", "alive", "dead", "consumed"]
	)
	assert_eq(_result("respawn"), "no_checkpoint", "a refusal is listed too")
	var lines = _row("Operation", "rest: Well").get_children()
	var texts = lines.map(func(line): return line.get_text(0))
	for phase in ["validate", "transition", "reset", "effects", "save"]:
		assert_has(lines[texts.find(phase)].get_text(2) if phase in texts else "", " ms", phase)
	assert_has(texts[-1], "1 re-created")

	var filter = _tab.find_children("*", "LineEdit", true, false)[0]
	filter.text_changed.emit("marsh")
	assert_eq(["Frog", "Crate"].map(func(name): return _row("World", name).visible), [true, false])
	filter.text_changed.emit("")


func _check_answers():
	await _pick("Skeleton", "No region was reset since it died")
	await _pick("Warden", "one shot and was consumed")
	await _pick(
		"Mimic", "re-creates it, because its Jaw is of another extension's class (NativeFoe)"
	)
	await _pick("Crate", "A reset restores it in place.")
	await _pick("Crate", "It responded to the reset of Castle")
	var change = _row("Differs", "position")
	assert_eq([change.get_text(1), change.get_text(2)], ["(0.0, 0.0)", "(48.0, 0.0)"])
	await _pick("Frog", "since it is in Marsh. Put it in Castle")
	assert_eq(_row("Differs", "position"), null)


func _check_buttons():
	assert_true(_button("Rest").disabled, "a frog is no site")
	_button("Reset Actor").pressed.emit()
	await until(func(): return _state("Frog") == "alive")
	assert_eq(_state("Skeleton"), "dead")
	_button("Reset Region").pressed.emit()
	await until(func(): return _state("Skeleton") == "alive" and _state("Arrow") == "gone")
	await _pick("Arrow", "counts as spawned")

	await _pick("Gatehouse", "persistent")
	_button("Rest").pressed.emit()
	await until(func(): return _result("rest: Gatehouse") == "ok")
	await until(func(): return _state("Gatehouse") == "checkpoint")
	_row("World", "Well").select(0)
	_button("Travel").pressed.emit()
	await until(func(): return _button("Reset Region").disabled, 60)
	assert_eq(_state("Frog"), "alive", "the last view outlasts the game")
	var errors = _tab.get_parent().get_children().filter(func(tab): return "Errors (" in tab.name)
	for tab in errors:
		for row in tab.find_children("*", "Tree", true, false)[0].get_root().get_children():
			fail("the game logged: " + row.get_text(1))


func _open_tab():
	var base := EditorInterface.get_base_control()
	_tab = base.find_children("*", "ScriptEditorDebugger", true, false)[0].find_child(
		"WSRF", true, false
	)
	var node: Node = _tab
	while node != base:
		if node.get_parent() is TabContainer:
			node.get_parent().current_tab = node.get_parent().get_tab_idx_from_control(node)
		node = node.get_parent()
	for action in ["on_play", "on_stop"]:
		EditorInterface.get_editor_settings().set_setting("run/bottom_panel/action_" + action, 0)
	await until(_tab.is_visible_in_tree)


func _pick(title, answer):
	_row("World", title).select(0)
	if not await until(func(): return answer in _why()):
		fail(_why())


func _why():
	return _tab.find_children("*", "RichTextLabel", true, false)[0].text


func _button(text):
	var buttons = _tab.find_children("*", "Button", true, false)
	return buttons.filter(func(button): return button.text == text)[0]


func _state(title):
	var row = _row("World", title)
	return row.get_text(1) if row else ""


func _result(title):
	var row = _row("Operation", title)
	return row.get_text(1) if row else ""


## The shallowest row with this title, in the table whose first column starts so.
func _row(column, title):
	for table in _tab.find_children("*", "Tree", true, false):
		if table.get_column_title(0).begins_with(column):
			var rows = table.get_root().get_children()
			for row in rows:
				if row.get_text(0) == title:
					return row
				if column == "World":
					rows.append_array(row.get_children())
	return null

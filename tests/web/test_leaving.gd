# needs: browser
extends "tabs_test.gd"
## What is saved as a player turns from a tab, or closes it.

const HIDE := """
	Object.defineProperty(document, 'hidden', { value: true });
	document.dispatchEvent(new Event('visibilitychange'));
"""


class FileBridge:
	func _save_project(_data, slot):
		DirAccess.rename_absolute("user://renamed.txt", "user://backup.txt")
		DirAccess.make_dir_recursive_absolute("user://own/slots")
		for path in ["user://written.txt", "user://own/slots/%s.txt" % slot]:
			FileAccess.open(path, FileAccess.WRITE).store_string("new")


func test_a_closed_tab_saves_on_quit():
	await close(await play("get_hurt", [7, 400_000]))
	assert_eq([await loaded_health(), node("A").value.length()], [7, 400_000])


func test_a_closed_tab_finishes_the_save_that_was_asked_for_and_makes_no_other():
	await close(await play("ask_for_a_slow_save"))
	assert_eq([slots(), await loaded_health("asked")], [["asked"], 8])


func ask_for_a_slow_save():
	node("A").create_tween().tween_property(node("A"), "position:x", 50.0, 1.0)
	node("A").health = 8
	await frames(2)
	var ticket := WSRF.quick_save("asked")
	await frames(2)
	assert_eq([ticket.result, slots()], [null, []])


func test_a_closed_tab_keeps_what_the_games_own_save_has_changed():
	for file in ["written", "renamed"]:
		write_file("user://%s.txt" % file, "old")
	await close(await play("get_hurt_with_a_bridge"))
	var texts := ["written.txt", "backup.txt", "own/slots/quick.txt"].map(
		func(file): return FileAccess.get_file_as_string("user://" + file)
	)
	assert_eq([texts, FileAccess.file_exists("user://renamed.txt")], [["new", "old", "new"], false])


func get_hurt_with_a_bridge():
	ProjectSettings.set_setting("wsrf/save/mode", WSRF.SAVE_PROJECT)
	WSRF.bridge = FileBridge.new()
	await get_hurt(7, 8)


func test_a_hidden_tab_is_saved_with_no_further_frame():
	await leave_and_kill(await play("leave_by", [HIDE]))
	assert_eq(await loaded_health(), 9)


func test_a_game_that_loses_its_focus_is_saved_with_its_picture():
	await leave_and_kill(await play("leave_by", ["canvas.blur();"], WINDOW))
	assert_eq(await loaded_health(), 9)
	var image: Image = WSRF.list_saves()[0].get_screenshot().get_image()
	assert_eq(image.get_size(), Vector2i(480, 270))
	var gap := image.get_pixel(240, 135) - Color(0, 0.4, 0)
	assert_near(Vector3(gap.r, gap.g, gap.b), Vector3.ZERO, 0.05)


## The page does this after the last frame. A read of the database then waits for the save's write.
func leave_by(code: String):
	await get_hurt(9, 8)
	var read := "IDBFS.dbs['/userfs'].transaction('FILE_DATA').oncomplete = () => console.log('left')"
	JavaScriptBridge.eval("void setTimeout(() => { %s %s })" % [code, read])


func leave_and_kill(tab: WSRFTestTab):
	assert_true(await tab.said("left"), tab.errors)
	await kill(tab)


func get_hurt(health: int, bytes: int):
	ProjectSettings.set_setting("wsrf/save/save_on_quit", true)
	ProjectSettings.set_setting("wsrf/save/screenshots", true)
	node("A").health = health
	node("A").value = noise(bytes)
	await frames(2)

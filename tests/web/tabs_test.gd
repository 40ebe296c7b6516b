extends "../saves/saves_test.gd"
## What the tests in a browser share. A game in another tab never quits, since Godot would then
## store every file by itself. Afterwards this tab has only what the browser has stored.

const WEB_LEVEL := "res://web/level.tscn"
const NO_WINDOW := ["--headless"]
const WINDOW := ["--audio-driver", "Dummy"]


func before_each():
	await open_scene(WEB_LEVEL)


## Runs a method in another tab, and returns that tab once the method has returned.
func play(method: String, arguments := [], flags := NO_WINDOW, is_sandboxed := false):
	var call := Marshalls.variant_to_base64([method, arguments])
	var child := ["--", "--child", get_script().resource_path, "play_and_stay", call]
	var tab := open_tab(flags + ["--no-header", "--fixed-fps", "60"] + child, is_sandboxed)
	var has_played: bool = await tab.said("played")
	assert_true(has_played and "played well" in tab.output, tab.output + tab.errors)
	return tab


func play_and_stay(method: String, arguments: Array):
	await open_scene(WEB_LEVEL)
	await callv(method, arguments)
	print("played ", "well" if verdict.close(false) else "badly")
	# With no frames, the engine can't store anything by itself.
	JavaScriptBridge.eval("void (window.requestAnimationFrame = () => {})")
	await tree_exited


func close(tab: WSRFTestTab):
	tab.close()
	await frames()


func kill(tab: WSRFTestTab):
	tab.kill()
	await frames()


func slots() -> Array:
	var names := Array(WSRF.list_saves()).map(func(info): return info.slot)
	names.sort()
	return names


## Text that does not compress.
func noise(bytes: int) -> String:
	var numbers := PackedInt32Array(range(bytes / 8).map(func(_index): return randi()))
	return numbers.to_byte_array().hex_encode()

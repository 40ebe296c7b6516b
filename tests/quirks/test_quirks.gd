extends WSRFTest
## Each test covers the file of its name in rust/engine/src/quirks/. The cases are in game/level.gd,
## so that editor/test_export.gd can also run them in a release export.


func check(quirk):
	var level = await open_scene("res://quirks/game/level.tscn")
	assert_eq(await level.call(quirk), level.EXPECTED[quirk])


func test_auto_names():
	await check("auto_names")


func test_awaits():
	await check("awaits")


func test_callables():
	await check("callables")


func test_overlaps():
	await check("overlaps")


func test_holders():
	await check("holders")


func test_script_getters():
	await check("script_getters")


func test_tweens():
	await check("tweens")


func test_unique_ids():
	await check("unique_ids")


func test_without_init():
	await check("without_init")

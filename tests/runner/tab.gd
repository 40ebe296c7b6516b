@tool
class_name WSRFTestTab
extends WSRFTestProcess
## On the web, another process is another tab. Its files arrive here once it has ended.
## The page's side is in rust/xtask/scripts/browser/page.js.

var _tab: JavaScriptObject


## A sandboxed tab may store nothing. So it has only the exported res://, and an empty user://.
func _init(arguments: Array, is_sandboxed := false) -> void:
	_tab = page().open(JSON.stringify({arguments = arguments, isSandboxed = is_sandboxed}))


## Gives the page the engine's file system, and takes the environment from it.
static func join_page() -> void:
	JavaScriptBridge.eval("runner.join({ FS, GodotOS })")
	for variable in JSON.parse_string(page().environment):
		OS.set_environment(variable[0], variable[1])


static func page() -> JavaScriptObject:
	return JavaScriptBridge.get_interface("runner")


func is_running() -> bool:
	output = _tab.output
	errors = _tab.errors
	if _tab.exitCode != null:
		_running = false
		exit_code = _tab.exitCode
	return _running


## Closes the tab as a player does. That is done by the next frame.
func close() -> void:
	_tab.close()
	_running = false


## Ends the tab as a crash does. That is done by the next frame.
func kill() -> void:
	if is_running():
		_tab.kill()
		_running = false


func _pause() -> void:
	await Engine.get_main_loop().process_frame

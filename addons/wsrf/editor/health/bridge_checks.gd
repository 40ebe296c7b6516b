@tool
extends RefCounted
## Finds a bridge's methods that were meant as hooks, and that WSRF would never call.

const Hooks := preload("../hooks.gd")
const Project := preload("../project.gd")
const Finding := preload("finding.gd")


static func of(project: Project) -> Array[Finding]:
	var findings: Array[Finding] = []
	var named := ResourceUID.ensure_path(ProjectSettings.get_setting("wsrf/bridge/script"))
	for path in project.files(["gd"]):
		if path != named and "WSRFBridge" not in project.text(path):
			continue
		var script := load(path) as Script
		if script and Hooks.is_bridge(script):
			findings.append_array(_misspelt_hooks(script, project))
	return findings


static func _misspelt_hooks(script: Script, project: Project) -> Array[Finding]:
	var findings: Array[Finding] = []
	var methods := script.get_script_method_list().map(
		func(method: Dictionary) -> String: return method.name
	)
	for method: String in methods:
		var hook := Hooks.nearest(method)
		if hook == "" or hook in methods or ClassDB.class_has_method("Node", method):
			continue
		# A method that the game itself uses is a helper with a similar name.
		if project.any_script_matches("(?<!func )\\b\\Q%s\\E\\b" % method):
			continue
		var message := "The bridge has a method %s, which nothing calls. Did you mean the hook %s%s?"
		message = message % [method, hook, Hooks.SIGNATURES[hook]]
		findings.append(Finding.new("misspelt_hook", Finding.WARNING, null, message))
		findings[-1].scene_path = script.resource_path
	return findings

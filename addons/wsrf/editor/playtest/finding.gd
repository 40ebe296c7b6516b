@tool
extends "../health/finding.gd"
## One thing that Playtest found. It comes from another process, so its fix is plain data.

const Fixes := preload("fixes.gd")

## See `Fixes`. Empty where there is none.
var remedy: Dictionary
var is_fixed := false


## `row` has `code`, `severity`, `message`, `scene` and `node`, and may have `origin` and `remedy`.
func _init(row: Dictionary) -> void:
	super(row.code, row.severity, null, row.message)
	scene_path = row.scene
	node_path = row.node
	origin = code + row.get("origin", scene_path + message)
	remedy = row.get("remedy", {})
	fix_label = remedy.get("label", "")


## True in the editor, if there is a fix.
func can_fix() -> bool:
	return Engine.is_editor_hint() and not remedy.is_empty()


## Opens the scene to which the fix belongs, and is one step of undo there. It saves no scene.
func fix() -> void:
	var objection := Fixes.apply(remedy) if can_fix() else "it has no fix here"
	is_fixed = objection.is_empty()
	if objection:
		push_warning("WSRF: can't fix %s: %s." % [self, objection])


## Where the fix goes.
func describe_fix() -> String:
	return remedy.get("scene", "Project Settings").get_file()


func to_dictionary() -> Dictionary:
	return super().merged({fix = fix_label} if fix_label else {})

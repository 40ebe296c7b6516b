@tool
extends VBoxContainer
## Health Check's findings, in the bottom panel.

const Finding := preload("../health/finding.gd")
const Look := preload("look.gd")
## More rows than this help nobody, and make the editor slow.
const MOST_ROWS := 200

var _summary := Look.text("Checks rest sites and actors for mistakes. It edits nothing.")
var _rows := VBoxContainer.new()
## The node that was last checked, or 0 for the project.
var _subject_id := 0


func _init() -> void:
	name = "WSRFHealthCheck"
	custom_minimum_size = Look.scaled(Vector2(0, 200))
	var check_scene := func() -> void: check(EditorInterface.get_edited_scene_root())
	var scene_button := Look.button("Check Scene", "PackedScene", check_scene)
	var project_button := Look.button("Check Project", "Filesystem", check.bind(null))
	add_child(Look.row([scene_button, project_button, _summary]))
	var scroll := ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_rows.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.add_child(_rows)
	add_child(scroll)


## Null checks the project.
func check(subject: Node) -> void:
	_subject_id = subject.get_instance_id() if subject else 0
	var findings := WSRFEditor.health_check(subject)
	var errors := findings.filter(func(one: Finding) -> bool: return one.severity == Finding.ERROR)
	var counts := (
		"%s, %s."
		% [_count(errors.size(), "error"), _count(findings.size() - errors.size(), "warning")]
	)
	var title := "The project"
	if subject:
		title = subject.get_parent().name if subject is RestSite else subject.name
	_summary.text = "%s: %s" % [title, counts if findings else "all is well."]
	Look.clear(_rows)
	for finding: Finding in findings.slice(0, MOST_ROWS):
		_rows.add_child(_make_row(finding))
	if findings.size() > MOST_ROWS:
		_rows.add_child(Look.hint("And %d more." % (findings.size() - MOST_ROWS)))


static func _count(number: int, noun: String) -> String:
	return "%d %s%s" % [number, noun, "" if number == 1 else "s"]


func _make_row(finding: Finding) -> Control:
	var icon := "StatusError" if finding.severity == Finding.ERROR else "StatusWarning"
	var where := finding.describe_place().replace(finding.scene_path, finding.scene_path.get_file())
	var place := Look.button(where, icon, _select.bind(finding))
	place.theme_type_variation = &"FlatButton"
	place.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	place.alignment = HORIZONTAL_ALIGNMENT_LEFT
	place.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	place.custom_minimum_size = Look.scaled(Vector2(290, 0))
	place.tooltip_text = "%s\n%s" % [finding.describe_place(), finding.code]
	var row := Look.row([place, Look.text(finding.message)])
	if finding.fix_label:
		var fix := Look.button(finding.fix_label, "Tools", _fix.bind(finding))
		fix.size_flags_vertical = SIZE_SHRINK_CENTER
		row.add_child(fix)
	return row


## Opens the finding's scene or script, and returns its node there.
func _select(finding: Finding) -> Node:
	if finding.scene_path.get_extension() == "gd":
		EditorInterface.edit_resource(load(finding.scene_path))
		return null
	var root := EditorInterface.get_edited_scene_root()
	if finding.scene_path and (root == null or root.scene_file_path != finding.scene_path):
		EditorInterface.open_scene_from_path(finding.scene_path)
		root = EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != finding.scene_path:
		return null
	var node := root.get_node_or_null(finding.node_path)
	var shown := node
	while (
		shown and shown.owner and shown.owner != root and not root.is_editable_instance(shown.owner)
	):
		shown = shown.owner
	if shown:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(shown)
	return node


## The scene may have changed since the check, so the fix is that of a fresh finding.
func _fix(finding: Finding) -> void:
	if _select(finding):
		for fresh in WSRFEditor.health_check(EditorInterface.get_edited_scene_root()):
			if fresh.origin == finding.origin and fresh.can_fix():
				fresh.fix()
	check(instance_from_id(_subject_id) if is_instance_id_valid(_subject_id) else null)

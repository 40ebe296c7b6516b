@tool
extends VBoxContainer
## The findings of Health Check and of Playtest, in the bottom panel.

const Finding := preload("../health/finding.gd")
const PlaytestFinding := preload("../playtest/finding.gd")
const Look := preload("look.gd")
const PlaytestBar := preload("playtest_bar.gd")
## More rows than this help nobody, and make the editor slow.
const MOST_ROWS := 200

var _summary := Look.text("A check reads scenes for mistakes. Playtest plays the loop.")
var _rows := VBoxContainer.new()
var _playtest := PlaytestBar.new()
var _buttons: Array[Control] = []
## The node that was last checked, or 0 for the project.
var _subject_id := 0


func _init() -> void:
	name = "WSRFHealthCheck"
	custom_minimum_size = Look.scaled(Vector2(0, 200))
	var check_scene := func() -> void: check(EditorInterface.get_edited_scene_root())
	var scene_button := Look.button("Check Scene", "PackedScene", check_scene)
	var project_button := Look.button("Check Project", "Filesystem", check.bind(null))
	var play_scene := Look.button("Playtest Scene", "PlayScene", _playtest_scene)
	var play_all := Look.button("Playtest", "Play", playtest.bind(PackedStringArray()))
	play_scene.tooltip_text = "Saves the open scenes, and plays the edited level."
	play_all.tooltip_text = "Saves the open scenes, and plays every level."
	_buttons = [scene_button, project_button, play_all, play_scene]
	_playtest.finished.connect(_on_playtest_finished)
	for button in _buttons:
		button.size_flags_vertical = SIZE_SHRINK_CENTER
	add_child(Look.row(_buttons + ([_summary] as Array[Control])))
	add_child(_playtest)
	var scroll := ScrollContainer.new()
	scroll.size_flags_vertical = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_rows.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.add_child(_rows)
	add_child(scroll)


## Null checks the project.
func check(subject: Node) -> void:
	_subject_id = subject.get_instance_id() if subject else 0
	var title := "The project"
	if subject:
		title = subject.get_parent().name if subject is RestSite else subject.name
	_show(title, WSRFEditor.health_check(subject))


## With no scenes it plays every level.
func playtest(scenes: PackedStringArray) -> void:
	Look.clear(_rows)
	_set_busy(true)
	_playtest.start(scenes)


func _playtest_scene() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root and root.scene_file_path:
		playtest([root.scene_file_path])
	else:
		_summary.text = "Open a level that has been saved, and try again."


func _on_playtest_finished(session: PlaytestBar.Session, is_complete: bool) -> void:
	_set_busy(false)
	_show("Playtest of " + _count(session.levels.size(), "level"), session.findings)
	if not is_complete:
		_summary.text = "Playtest was cancelled."


func _set_busy(is_busy: bool) -> void:
	_summary.visible = not is_busy
	for button: Button in _buttons:
		button.disabled = is_busy


func _show(title: String, findings: Array) -> void:
	var errors := findings.filter(func(one: Finding) -> bool: return one.severity == Finding.ERROR)
	var counts := (
		"%s, %s."
		% [_count(errors.size(), "error"), _count(findings.size() - errors.size(), "warning")]
	)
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
		var mend := (
			_fix_played.bind(finding, row) if finding is PlaytestFinding else _fix.bind(finding)
		)
		var fix := Look.button(finding.fix_label, "Tools", mend)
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


## Only another Playtest can tell whether the fault is gone, so its row stays, greyed out.
## The button stays too, since the fix may be undone.
func _fix_played(finding: PlaytestFinding, row: Control) -> void:
	finding.fix()
	if finding.is_fixed:
		row.modulate.a = 0.5
		_summary.text = "Fixed in %s. Run Playtest again to be sure." % finding.describe_fix()

@tool
extends Tree
## Set Up Game's proposals by kind, each with its tick, its reason and what it would write.

signal ticks_changed

enum Column { WHAT, WHERE, WHY }

const Proposal := preload("../evidence/proposal.gd")
const Interaction := preload("../setup/interaction.gd")

const ACTORS := "Actors"
## The heading of each role, in the table's order. The other presets are actors.
const HEADINGS: Dictionary[String, String] = {
	"player": "Player",
	Proposal.DEATH_LINE: "Script Changes",
	"enemy": ACTORS,
	Proposal.SITE: "Rest Sites",
	Proposal.LEVEL: "Levels",
	Proposal.AUTOLOAD: "Autoloads",
	Proposal.SETTING: "Settings",
}

var _rows: Dictionary[Proposal, TreeItem] = {}
## The ticks that leave a site's interaction to the game. Each holds the values that do so.
var _offers: Dictionary[Proposal, TreeItem] = {}
var _edits: Dictionary[Proposal, TreeItem] = {}
var _paths_by_name: Dictionary[String, Dictionary] = {}


func _init() -> void:
	hide_root = true
	columns = Column.size()
	column_titles_visible = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_vertical = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column: int in Column.values():
		set_column_title(column, Column.find_key(column).capitalize())
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_clip_content(column, true)
		set_column_expand_ratio(column, [5, 5, 11][column])
	item_edited.connect(_on_edited)


func fill(proposals: Array[Proposal]) -> void:
	create_item()
	var groups: Dictionary[String, Array] = {}
	for heading: String in HEADINGS.values():
		groups[heading] = []
	for proposal in proposals:
		_paths_by_name.get_or_add(proposal.scene.get_file(), {})[proposal.scene] = true
		groups[HEADINGS.get(proposal.role, ACTORS)].append(proposal)
	for heading in groups:
		if groups[heading]:
			_add_group(heading, groups[heading])


## The ticked proposals, with the choices that were made under them.
func ticked() -> Array[Proposal]:
	for proposal in _offers:
		var offer := _offers[proposal]
		proposal.values = offer.get_metadata(Column.WHAT) if offer.is_checked(Column.WHAT) else {}
	for edit in _edits:
		edit.sure = _edits[edit].is_checked(Column.WHAT)
	return _rows.keys().filter(func(it: Proposal) -> bool: return _rows[it].is_checked(Column.WHAT))


func _add_group(heading: String, proposals: Array) -> void:
	var group := _add_tick(get_root(), heading, false)
	group.set_custom_font(Column.WHAT, _font("bold"))
	for proposal: Proposal in proposals:
		_add_row(group, proposal)
	_sum_up(group)


func _add_row(group: TreeItem, proposal: Proposal) -> void:
	var row := _add_tick(group, proposal.role.capitalize(), proposal.sure)
	row.disable_folding = true
	_rows[proposal] = row
	_write(row, Column.WHERE, _place_of(proposal))
	row.set_tooltip_text(Column.WHERE, "%s\n%s" % [proposal.scene, proposal.node])
	_write(row, Column.WHY, proposal.reason if proposal.sure else "Unsure. " + proposal.reason)
	_add_lines(row, proposal)
	if proposal.role != Proposal.SITE:
		_add_values(row, proposal)
	elif _leaves_the_key(proposal.values):
		_offers[proposal] = _add_tick(row, Interaction.OFFER, true)
		_offers[proposal].set_metadata(Column.WHAT, proposal.values)
	for edit in proposal.edits:
		_edits[edit] = _add_tick(row, "Change the script", edit.sure)
		_edits[edit].disable_folding = true
		_write(_edits[edit], Column.WHERE, _place_of(edit))
		_write(_edits[edit], Column.WHY, edit.reason)
		_add_lines(_edits[edit], edit)


func _add_lines(row: TreeItem, proposal: Proposal) -> void:
	for line in proposal.old_text.split("\n", false):
		if line not in proposal.new_text.split("\n"):
			_add_code(row, "− " + line.strip_edges(), "error_color")
	for line in proposal.new_text.split("\n", false):
		if line not in proposal.old_text.split("\n"):
			_add_code(row, "+ " + line.strip_edges(), "success_color")


func _add_values(row: TreeItem, proposal: Proposal) -> void:
	for property: String in proposal.values:
		var value: Variant = proposal.values[property]
		var shown := ", ".join(value) if value is PackedStringArray else str(value)
		_add_code(row, "%s: %s" % [property.get_file(), shown], "readonly_font_color")


## A plain checkpoint reads no key either, but has no menu that the game could open.
static func _leaves_the_key(values: Dictionary) -> bool:
	return not values.get("built_in_interaction", true) and values.get("can_rest", true)


## A file gets its folder where another has the same name.
func _place_of(proposal: Proposal) -> String:
	if proposal.role in [Proposal.SETTING, Proposal.AUTOLOAD]:
		return proposal.node
	var file := proposal.scene.get_file()
	if _paths_by_name.get(file, {}).size() > 1:
		file = proposal.scene.trim_prefix("res://")
	if proposal.line:
		return "%s, line %d" % [file, proposal.line]
	return file if proposal.node == "." else "%s, %s" % [file, proposal.node]


func _add_tick(parent: TreeItem, words: String, is_ticked: bool) -> TreeItem:
	var item := create_item(parent)
	item.set_cell_mode(Column.WHAT, TreeItem.CELL_MODE_CHECK)
	item.set_editable(Column.WHAT, true)
	item.set_checked(Column.WHAT, is_ticked)
	item.set_text(Column.WHAT, words)
	return item


func _add_code(row: TreeItem, code: String, color: String) -> void:
	var item := create_item(row)
	_write(item, Column.WHY, code)
	item.set_custom_font(Column.WHY, _font("source"))
	item.set_custom_color(Column.WHY, EditorInterface.get_editor_theme().get_color(color, "Editor"))


static func _write(item: TreeItem, column: Column, words: String) -> void:
	item.set_text(column, words)
	item.set_autowrap_mode(column, TextServer.AUTOWRAP_WORD_SMART)


static func _font(kind: String) -> Font:
	return EditorInterface.get_editor_theme().get_font(kind, "EditorFonts")


## A heading's tick stands for those of its rows.
func _on_edited() -> void:
	var item := get_edited()
	if item.get_parent() == get_root():
		for row in item.get_children():
			row.set_checked(Column.WHAT, item.is_checked(Column.WHAT))
	elif item.get_parent().get_parent() == get_root():
		_sum_up(item.get_parent())
	ticks_changed.emit()


static func _sum_up(group: TreeItem) -> void:
	var ticks := group.get_children().map(func(row: TreeItem) -> bool: return row.is_checked(0))
	group.set_checked(Column.WHAT, false not in ticks)
	group.set_indeterminate(Column.WHAT, true in ticks and false in ticks)

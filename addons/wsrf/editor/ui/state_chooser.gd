@tool
extends "chooser.gd"
## Add State: picks a preset, and shows what is proposed with it.

## The user would rather add the state once, in the scene of which the nodes are instances.
signal source_wanted(scene_path: String, preset: int)

const Likely := preload("../evidence/likely.gd")
const Proposals := preload("../setup/proposals.gd")
const Vitals := preload("../setup/vitals.gd")
const Choices := preload("choices.gd")
const TextPicker := preload("text_picker.gd")
const PRESETS: Dictionary[int, Array] = {
	StateComponent.PRESET_ENEMY: ["Enemy", "Dead until the next rest or death, then back."],
	StateComponent.PRESET_BOSS: ["Boss", "Heals while it lives. Once dead, dead for good."],
	StateComponent.PRESET_BREAKABLE_PROP:
	["Breakable Prop", "Smashed, moved or freed, it returns whole after a rest or death."],
	StateComponent.PRESET_PERMANENT_SHORTCUT:
	["Permanent Shortcut", "A door, lever or chest that keeps its changes."],
	StateComponent.PRESET_UNIQUE_PICKUP:
	["Unique Pickup", "Taken once, whether it frees or only hides itself."],
	StateComponent.PRESET_TRAP: ["Trap", "Armed again after a rest, a death or a return."],
	StateComponent.PRESET_RUNTIME_ACTOR:
	["Runtime Actor", "A bullet or a summon, which a rest or death sweeps away."],
	StateComponent.PRESET_PLAYER: ["Player", "Revived by a respawn, as good as new."],
	StateComponent.PRESET_CUSTOM: ["Custom", "Only the component, to set up in the inspector."],
}

## The field for each condition of the component.
var _conditions: Dictionary[String, TextPicker] = {}
## The boxes for each list of the component.
var _ticks: Dictionary[String, Array] = {}
var _facing: CheckBox
var _scroll := ScrollContainer.new()


func _init(nodes: Array[Node]) -> void:
	super("Add State", nodes)
	_about.custom_minimum_size.y = 0
	_arrange()
	var likely := _likely_preset(nodes[0])
	var others := PRESETS.keys().filter(func(preset: int) -> bool: return preset != likely)
	for preset: int in [likely] + others:
		_add_entry(null, PRESETS[preset][0], PRESETS[preset][1], preset, "state_component")
	var root := EditorInterface.get_edited_scene_root()
	var source := nodes[0].scene_file_path
	var is_shared := nodes.all(func(node: Node) -> bool: return node.scene_file_path == source)
	if is_shared and source.get_extension() in ["tscn", "scn"] and root not in nodes:
		var button := add_button("Add in %s…" % source.get_file(), true, "source")
		button.tooltip_text = "One component in that scene serves its instances in every level."
		custom_action.connect(_open_source.bind(source).unbind(1))
	var component := Nodes.component_of(nodes[0])
	choose(component.behavior_preset if component else likely)


## The options stand beside the list, where a long proposal has the dialog's whole height.
func _arrange() -> void:
	var column := _list.get_parent()
	var row := HBoxContainer.new()
	_list.custom_minimum_size = Look.scaled(Vector2(200, 290))
	_list.reparent(row)
	column.reparent(row)
	add_child(row)
	column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	column.add_child(_scroll)
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_scroll.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_options.reparent(_scroll)
	_options.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_options.minimum_size_changed.connect(_fit, CONNECT_DEFERRED)


func _likely_preset(node: Node) -> int:
	if Nodes.is_player(node):
		return StateComponent.PRESET_PLAYER
	return Likely.new().preset_of(node, StateComponent.PRESET_ENEMY)


func _open_source(source: String) -> void:
	hide()
	source_wanted.emit(source, chosen())


func _show_options() -> void:
	Look.clear(_options)
	_conditions.clear()
	_ticks.clear()
	_facing = null
	var actor := _nodes[0]
	var script: Script = actor.get_script()
	var are_alike := _nodes.all(func(node: Node) -> bool: return node.get_script() == script)
	if not are_alike:
		return
	if chosen() != StateComponent.PRESET_PLAYER:
		_offer_endings(actor)
	else:
		_offer_for_player(actor)


## The dialog grows with its options, as far as the editor's window allows.
func _fit() -> void:
	if is_inside_tree():
		var most := get_parent().get_window().size.y * 0.75
		var wanted := _options.get_combined_minimum_size().y
		_scroll.custom_minimum_size.y = minf(wanted, most)
		var centre := position + size / 2
		reset_size()
		position = centre - size / 2


## What the actor has already, or else what is proposed for it.
func _proposed(actor: Node, property: String) -> Variant:
	var component := Nodes.component_of(actor)
	if component and not component.get(property).is_empty():
		return component.get(property)
	return Proposals.for_role(actor, chosen()).get(property, "")


func _offer_endings(actor: Node) -> void:
	if Proposals.can_die(chosen()):
		_offer_condition("Dead when", "dies_when", Choices.deaths.bind(actor))
	if Proposals.is_one_shot(chosen()):
		_offer_condition("Gone for good when", "consumed_when", Choices.endings.bind(actor))
	if _conditions and not Proposals.ends_itself(actor):
		var words := "It never seems to free itself, so name a signal, or a test such as hp <= 0."
		_options.add_child(Look.hint(words, WIDTH))


func _offer_condition(caption: String, property: String, choices: Callable) -> void:
	var picker := TextPicker.new(_proposed(_nodes[0], property), choices)
	picker.line.placeholder_text = "It is freed"
	var label := Look.caption(caption)
	label.custom_minimum_size = Look.scaled(Vector2(160, 0))
	_options.add_child(Look.row([label, picker]))
	_conditions[property] = picker


func _offer_for_player(actor: Node) -> void:
	_offer_ticks("Keeps Through a Death", "persistent_properties", Proposals.keepable(actor))
	_offer_ticks("Refills at a Rest or a Respawn", "refilled_properties", Vitals.refills(actor))
	_offer_ticks("Then Tells the HUD", "after_restore", Choices.refreshes(actor).values())
	var facing := str(_proposed(actor, "facing_node"))
	if facing:
		var box := Look.check(
			facing.trim_prefix("../"), true, "The player's own node is not turned."
		)
		box.set_meta("path", NodePath(facing))
		_options.add_child(Look.heading("Faces by Turning Only"))
		_options.add_child(box)
		_facing = box


## What is proposed is shown in full. The other choices follow in a small box that scrolls.
func _offer_ticks(heading: String, property: String, offered: PackedStringArray) -> void:
	var ticked: PackedStringArray = _proposed(_nodes[0], property)
	if offered.is_empty() and ticked.is_empty():
		return
	_options.add_child(Look.heading(heading))
	_ticks[property] = []
	for value in ticked:
		_options.add_child(_tick(property, value, true))
	var others := VBoxContainer.new()
	others.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for value in offered:
		if value not in ticked:
			others.add_child(_tick(property, value, false))
	var scroll := ScrollContainer.new()
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.custom_minimum_size = Look.scaled(Vector2(0, 32 * mini(others.get_child_count(), 5)))
	scroll.add_child(others)
	var more := FoldableContainer.new()
	more.title = "%d More" % others.get_child_count()
	more.folded = true
	more.visible = others.get_child_count() > 0
	more.add_child(scroll)
	_options.add_child(more)


func _tick(property: String, value: String, is_ticked: bool) -> CheckBox:
	var box := Look.check(value, is_ticked)
	box.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_ticks[property].append(box)
	return box


func _confirm() -> void:
	var values := {}
	for property in _conditions:
		values[property] = _conditions[property].line.text.strip_edges()
	for property in _ticks:
		var list: PackedStringArray = []
		for box: CheckBox in _ticks[property]:
			if box.button_pressed:
				list.append(box.text)
		values[property] = list
	if _facing:
		values.facing_node = _facing.get_meta("path") if _facing.button_pressed else NodePath()
	WSRFEditor.add_state(_nodes, chosen(), values)

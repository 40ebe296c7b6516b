@tool
extends "chooser.gd"
## Add State: picks a preset, and shows what is proposed with it.

## The user would rather add the state once, in the scene of which the nodes are instances.
signal source_wanted(scene_path: String, preset: int)

const Proposals := preload("../setup/proposals.gd")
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
	StateComponent.PRESET_PLAYER: ["Player", "Revived in place by a respawn."],
	StateComponent.PRESET_CUSTOM: ["Custom", "Only the component, to set up in the inspector."],
}

## The field for each condition of the component.
var _conditions: Dictionary[String, TextPicker] = {}
## The boxes for each list of the component.
var _ticks: Dictionary[String, Container] = {}


func _init(nodes: Array[Node]) -> void:
	super("Add State", nodes)
	_about.custom_minimum_size.y = 0
	_list.custom_minimum_size.y = Look.scaled(Vector2(0, 280)).y
	for preset in PRESETS:
		_add_entry(null, PRESETS[preset][0], PRESETS[preset][1], preset, "state_component")
	var root := EditorInterface.get_edited_scene_root()
	var source := nodes[0].scene_file_path
	var is_shared := nodes.all(func(node: Node) -> bool: return node.scene_file_path == source)
	if is_shared and source.get_extension() in ["tscn", "scn"] and root not in nodes:
		var button := add_button("Add in %s…" % source.get_file(), true, "source")
		button.tooltip_text = "One component in that scene serves its instances in every level."
		custom_action.connect(_open_source.bind(source).unbind(1))
	var component := Nodes.component_of(nodes[0])
	choose(component.behavior_preset if component else _likely_preset(nodes[0]))


func _likely_preset(node: Node) -> int:
	if Nodes.is_player(node) or node.name.containsn("player"):
		return StateComponent.PRESET_PLAYER
	return (
		StateComponent.PRESET_BOSS if node.name.containsn("boss") else StateComponent.PRESET_ENEMY
	)


func _open_source(source: String) -> void:
	hide()
	source_wanted.emit(source, chosen())


func _show_options() -> void:
	Look.clear(_options)
	_conditions.clear()
	_ticks.clear()
	var actor := _nodes[0]
	var script: Script = actor.get_script()
	var are_alike := _nodes.all(func(node: Node) -> bool: return node.get_script() == script)
	if not are_alike:
		return
	if chosen() != StateComponent.PRESET_PLAYER:
		_offer_endings(actor)
	else:
		var kept: PackedStringArray = _proposed(actor, "persistent_properties")
		var calls: PackedStringArray = _proposed(actor, "after_restore")
		_offer_ticks(
			"Keeps Through a Death", "persistent_properties", Proposals.keepable(actor), kept
		)
		_offer_ticks("Then Tells the HUD", "after_restore", Proposals.refreshes(actor), calls)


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


func _offer_ticks(
	heading: String, property: String, offered: PackedStringArray, ticked: PackedStringArray
) -> void:
	if offered.is_empty() and ticked.is_empty():
		return
	var boxes := HFlowContainer.new()
	boxes.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for value in ticked:
		boxes.add_child(Look.check(value, true))
	for value in offered:
		if value not in ticked:
			boxes.add_child(Look.check(value, false))
	var scroll := ScrollContainer.new()
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.custom_minimum_size = Look.scaled(Vector2(0, 76))
	scroll.add_child(boxes)
	_options.add_child(Look.heading(heading))
	_options.add_child(scroll)
	_ticks[property] = boxes


func _confirm() -> void:
	var values := {}
	for property in _conditions:
		values[property] = _conditions[property].line.text.strip_edges()
	for property in _ticks:
		var list: PackedStringArray = []
		for box: CheckBox in _ticks[property].get_children():
			if box.button_pressed:
				list.append(box.text)
		values[property] = list
	WSRFEditor.add_state(_nodes, chosen(), values)

@tool
extends EditorInspectorPlugin
## What the inspector adds for WSRF's nodes.

const Nodes := preload("../nodes.gd")
const Thumbnails := preload("../thumbnails.gd")
const Transaction := preload("../transaction.gd")
const Sites := preload("../setup/sites.gd")
const Choices := preload("choices.gd")
const Commands := preload("commands.gd")
const Look := preload("look.gd")
const PickedProperty := preload("picked_property.gd")
const ViewPreview := preload("view_preview.gd")

var _commands: Commands
var _flags := Sites.flags_by_property()


func _init(commands: Commands) -> void:
	_commands = commands


## For the inspector's undo: a preset writes other properties too, and a broken link is only text.
static func undo_side_effects(
	history: Object, object: Object, property: String, _value: Variant
) -> void:
	if object is StateComponent and property == "behavior_preset":
		var values := Transaction.snapshot(object)
		for name: String in values:
			history.add_undo_property(object, name, values[name])
	elif object is RestSite and property == "profile" and object.profile_path:
		history.add_undo_property(object, "profile_path", object.profile_path)


func _can_handle(object: Object) -> bool:
	var is_own := (
		object is RestSite or object is StateComponent or object is WSRFRegion or object is WSRFDoor
	)
	return (is_own or Thumbnails.is_view(object)) and object.is_inside_tree()


func _parse_begin(object: Object) -> void:
	if Thumbnails.is_view(object):
		if Thumbnails.has_display():
			add_custom_control(ViewPreview.new(object))
		if Nodes.site_of(object):
			add_custom_control(_buttons(object, [Commands.Id.CAPTURE]))
	elif object is RestSite:
		if Thumbnails.locate(object.thumbnail):
			add_custom_control(ViewPreview.picture(load(object.thumbnail) as Texture2D))
		add_custom_control(_buttons(object, Commands.LABELS.keys().slice(Commands.Id.APPLY_PRESET)))


func _parse_group(object: Object, group: String) -> void:
	var flag := Sites.flag_of(group)
	if object is RestSite and object.profile and flag:
		var switch := CheckButton.new()
		switch.name = "Override" + group
		switch.button_pressed = object.local_overrides & flag
		switch.text = "Override the Profile"
		switch.tooltip_text = "Switch on to give this site values of its own for this group."
		switch.toggled.connect(_override.bind(object, flag))
		add_custom_control(switch)


func _parse_property(
	object: Object,
	type: Variant.Type,
	name: String,
	hint: PropertyHint,
	hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is RestSite and object.profile:
		if name == "local_overrides":
			return true
		if name in _flags and not object.local_overrides & _flags[name]:
			add_custom_control(_inherited(object.profile, type, name, hint, hint_text))
			return true
	var choices: Variant = Choices.of(object, name)
	if choices != null:
		add_property_editor(name, PickedProperty.new(choices, type == TYPE_PACKED_STRING_ARRAY))
	return choices != null


func _buttons(node: Node, ids: Array) -> Control:
	var flow := HFlowContainer.new()
	var nodes: Array[Node] = [node]
	for id: Commands.Id in ids:
		var button := Look.button(Commands.LABELS[id], "", _commands.run.bind(id, nodes))
		button.icon = Commands.icon_of(id)
		button.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		flow.add_child(button)
	return flow


func _override(is_local: bool, site: RestSite, flag: int) -> void:
	var step := Transaction.new("Override Profile" if is_local else "Inherit from Profile")
	step.edit(site, Sites.override.bind(site, flag, is_local))
	step.commit()


## The inspector would point a bare property editor at the site, hence the box around it.
static func _inherited(
	profile: RestSiteProfile,
	type: Variant.Type,
	name: String,
	hint: PropertyHint,
	hint_text: String
) -> Control:
	var editor := EditorInspector.instantiate_property_editor(
		profile, type, name, hint, hint_text, PROPERTY_USAGE_EDITOR
	)
	editor.set_object_and_property(profile, name)
	editor.label = name.capitalize()
	editor.read_only = true
	editor.selectable = false
	editor.ready.connect(editor.update_property)
	profile.changed.connect(editor.update_property)
	var box := VBoxContainer.new()
	box.name = "Inherited" + name.to_pascal_case()
	box.add_child(editor)
	return box

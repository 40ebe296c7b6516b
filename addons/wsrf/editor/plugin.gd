@tool
extends EditorPlugin
## Puts WSRF's tools into the editor, and takes them out again.

const Commands := preload("ui/commands.gd")
const ContextMenu := preload("ui/context_menu.gd")
const Debugger := preload("debugger/debugger.gd")
const Guides := preload("ui/guides.gd")
const HealthPanel := preload("ui/health_panel.gd")
const HookCompletion := preload("ui/hook_completion.gd")
const Inspector := preload("ui/inspector.gd")
const Look := preload("ui/look.gd")
const Pointing := preload("ui/pointing.gd")
const SetUpCommand := preload("ui/set_up_command.gd")
const Warnings := preload("ui/warnings.gd")
## Pixels. A right button that moves further is looking around.
const CLICK_SLACK := 4.0

var _commands: Commands
var _guides: Guides
var _set_up: SetUpCommand
var _view_menu: PopupMenu
var _pressed_at := Vector2.ZERO
var _dragged := INF
## What `_exit_tree` has to do, last first.
var _removals: Array[Callable] = []


func _enter_tree() -> void:
	_commands = _own(Commands.new())
	_view_menu = _own(PopupMenu.new())
	_guides = _own(Guides.new())
	_guides.changed.connect(update_overlays)
	_own(Warnings.new())
	_own(HookCompletion.new())
	set_force_draw_over_forwarding_enabled()
	set_input_event_forwarding_always_enabled()
	_add_menus()
	_add_set_up()
	_add_palette_commands()
	_add_inspector()
	_add_health_panel()
	_add_debugger()


func _exit_tree() -> void:
	while _removals:
		_removals.pop_back().call()


func _enable_plugin() -> void:
	_set_up.offer()


func _get_plugin_name() -> String:
	return "WSRF"


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	_guides.draw_2d(overlay)


## The 3D view has no context menu of its own to extend.
func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	if event is InputEventMouseMotion:
		_dragged += event.relative.length()
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_RIGHT:
		if event.pressed:
			_pressed_at = event.position
			# With a modifier or another button, it lists nodes or cancels a drag.
			# On X11 the mask is that of now, so after a quick click it lacks this very button.
			var is_plain: bool = (
				event.get_modifiers_mask() == 0
				and event.button_mask & ~MOUSE_BUTTON_MASK_RIGHT == 0
			)
			_dragged = 0.0 if is_plain else INF
		elif _dragged < CLICK_SLACK:
			_pop_up_in_3d.call_deferred(camera)
	elif event.is_pressed():
		_dragged = INF
	return AFTER_GUI_INPUT_PASS


func _pop_up_in_3d(camera: Camera3D) -> void:
	var view: Control = camera.get_viewport().get_parent()
	_commands.fill(_view_menu, Pointing.in_3d(camera, _pressed_at))
	_view_menu.theme = EditorInterface.get_editor_theme()
	_view_menu.popup(Rect2i(view.get_screen_transform() * _pressed_at, Vector2i.ZERO))


func _own(node: Node) -> Node:
	add_child(node)
	_removals.append(node.queue_free)
	return node


func _add_menus() -> void:
	for slot: EditorContextMenuPlugin.ContextMenuSlot in [
		EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE,
		EditorContextMenuPlugin.CONTEXT_SLOT_2D_EDITOR,
	]:
		var context_menu := ContextMenu.new(_commands, slot)
		add_context_menu_plugin(slot, context_menu)
		_removals.append(remove_context_menu_plugin.bind(context_menu))
	for bar: CustomControlContainer in [
		CONTAINER_SPATIAL_EDITOR_MENU, CONTAINER_CANVAS_EDITOR_MENU
	]:
		var button := MenuButton.new()
		button.text = "WSRF"
		button.tooltip_text = Commands.TITLE
		button.icon = Look.own_icon("rest_site")
		button.flat = false
		button.theme_type_variation = &"FlatMenuButton"
		button.about_to_popup.connect(_commands.fill_for_selection.bind(button.get_popup()))
		add_control_to_container(bar, button)
		_removals.append(button.free)
		_removals.append(remove_control_from_container.bind(bar, button))


func _add_set_up() -> void:
	_set_up = _own(SetUpCommand.new())
	add_tool_menu_item(SetUpCommand.LABEL, _set_up.open)
	_removals.append(remove_tool_menu_item.bind(SetUpCommand.LABEL))


func _add_palette_commands() -> void:
	var palette := EditorInterface.get_command_palette()
	for id in Commands.LABELS:
		var key := "wsrf/%s" % Commands.Id.find_key(id).to_lower()
		palette.add_command(
			"WSRF: " + Commands.LABELS[id], key, _commands.run_on_selection.bind(id)
		)
		_removals.append(palette.remove_command.bind(key))


func _add_inspector() -> void:
	var inspector := Inspector.new(_commands)
	add_inspector_plugin(inspector)
	_removals.append(remove_inspector_plugin.bind(inspector))
	add_undo_redo_inspector_hook_callback(Inspector.undo_side_effects)
	_removals.append(remove_undo_redo_inspector_hook_callback.bind(Inspector.undo_side_effects))


func _add_health_panel() -> void:
	var panel := HealthPanel.new()
	add_control_to_bottom_panel(panel, "Health Check")
	_commands.health_check_wanted.connect(panel.check)
	_commands.health_check_wanted.connect(make_bottom_panel_item_visible.bind(panel).unbind(1))
	_removals.append(panel.free)
	_removals.append(remove_control_from_bottom_panel.bind(panel))


func _add_debugger() -> void:
	var debugger := Debugger.new()
	add_debugger_plugin(debugger)
	_removals.append(remove_debugger_plugin.bind(debugger))

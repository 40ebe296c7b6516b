@tool
extends EditorContextMenuPlugin
## WSRF's submenu in the Scene dock or the 2D view.

const Commands := preload("commands.gd")
const Look := preload("look.gd")
const Pointing := preload("pointing.gd")

var _commands: Commands
var _slot: ContextMenuSlot


func _init(commands: Commands, slot: ContextMenuSlot) -> void:
	_commands = commands
	_slot = slot


func _popup_menu(paths: PackedStringArray) -> void:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	if _slot == CONTEXT_SLOT_2D_EDITOR:
		nodes = Pointing.in_2d(paths)
	var menu := _commands.fill(PopupMenu.new(), nodes)
	add_context_submenu_item(Commands.TITLE, menu, Look.own_icon("rest_site"))

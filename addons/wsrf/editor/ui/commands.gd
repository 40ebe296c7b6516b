@tool
extends Node
## The actions that every menu offers, and the dialogs that they open. Those are its children, so
## they close with the plugin.

signal health_check_wanted(node: Node)

enum Id { MAKE_SITE, ADD_STATE, MAKE_DOOR, APPLY_PRESET, SAVE_PROFILE, PREVIEW, CAPTURE, CHECK }

const Nodes := preload("../nodes.gd")
const Thumbnails := preload("../thumbnails.gd")
const Actors := preload("../setup/actors.gd")
const Sites := preload("../setup/sites.gd")
const Doors := preload("../setup/doors.gd")
const DoorChooser := preload("door_chooser.gd")
const Look := preload("look.gd")
const MenuPreview := preload("menu_preview.gd")
const SetupChooser := preload("setup_chooser.gd")
const SiteChooser := preload("site_chooser.gd")
const StateChooser := preload("state_chooser.gd")

const TITLE := "World State Reset Framework"
## The ID of a separator, which would otherwise take that of an action.
const NO_ACTION := 99
const LABELS: Dictionary[Id, String] = {
	Id.MAKE_SITE: "Make Rest Site…",
	Id.ADD_STATE: "Add State…",
	Id.MAKE_DOOR: "Make Door…",
	Id.APPLY_PRESET: "Apply Rest Site Preset…",
	Id.SAVE_PROFILE: "Save Setup as New Profile…",
	Id.PREVIEW: "Preview Menu",
	Id.CAPTURE: "Capture Thumbnail",
	Id.CHECK: "Health Check",
}


static func icon_of(id: Id) -> Texture2D:
	var own := {Id.MAKE_SITE: "rest_site", Id.ADD_STATE: "state_component", Id.MAKE_DOOR: "door"}
	var borrowed := {
		Id.APPLY_PRESET: "Tools",
		Id.SAVE_PROFILE: "Save",
		Id.PREVIEW: "GuiVisibilityVisible",
		Id.CAPTURE: "Image",
		Id.CHECK: "Search",
	}
	return Look.own_icon(own[id]) if id in own else Look.icon(borrowed[id])


## Fills a menu with the actions for these nodes.
func fill(menu: PopupMenu, nodes: Array[Node]) -> PopupMenu:
	menu.clear()
	menu.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	if nodes:
		menu.add_separator(Nodes.title_of(nodes), NO_ACTION)
	for id in LABELS:
		if id in [Id.APPLY_PRESET, Id.CHECK]:
			menu.add_separator("", NO_ACTION)
		menu.add_icon_item(icon_of(id), LABELS[id], id)
		menu.set_item_disabled(-1, id != Id.CHECK and _subjects(id, nodes).is_empty())
	for connection: Dictionary in menu.id_pressed.get_connections():
		menu.id_pressed.disconnect(connection.callable)
	menu.id_pressed.connect(run.bind(nodes), CONNECT_DEFERRED)
	return menu


func fill_for_selection(menu: PopupMenu) -> void:
	fill(menu, EditorInterface.get_selection().get_selected_nodes())


func run_on_selection(id: Id) -> void:
	run(id, EditorInterface.get_selection().get_selected_nodes())


func run(id: Id, nodes: Array[Node]) -> void:
	if id == Id.CHECK:
		var site := Nodes.site_of(nodes[0]) if nodes.size() == 1 else null
		health_check_wanted.emit(site if site else EditorInterface.get_edited_scene_root())
		return
	var subjects := _subjects(id, nodes)
	if subjects.is_empty():
		var wanted := {
			Id.MAKE_SITE: "a 2D or 3D node that is no site yet",
			Id.ADD_STATE: "a node",
			Id.MAKE_DOOR: "a 2D or 3D node that is no door yet"
		}
		_tell("Select %s first." % wanted.get(id, "a rest site"))
		return
	match id:
		Id.MAKE_SITE:
			_show(SiteChooser.new(subjects))
		Id.ADD_STATE:
			_ask_for_state(subjects)
		Id.MAKE_DOOR:
			_show(DoorChooser.new(subjects))
		Id.APPLY_PRESET:
			_show(SetupChooser.new(subjects))
		Id.SAVE_PROFILE:
			_ask_for_profile_path(subjects[0])
		Id.PREVIEW:
			_show(MenuPreview.new(Nodes.site_of(subjects[0])))
		Id.CAPTURE:
			_capture(subjects)


## The nodes that the action can work on. A site is given as its actor.
func _subjects(id: Id, nodes: Array[Node]) -> Array[Node]:
	var subjects: Dictionary[Node, bool] = {}
	var objections: Dictionary[Id, Callable] = {
		Id.MAKE_SITE: Sites.objection, Id.ADD_STATE: Actors.objection, Id.MAKE_DOOR: Doors.objection
	}
	for node in nodes:
		if id in objections:
			if not objections[id].call(node):
				subjects[node] = true
		elif Nodes.site_of(node) and Nodes.site_of(node).owner:
			subjects[Nodes.site_of(node).get_parent()] = true
	return subjects.keys()


func _ask_for_state(nodes: Array[Node]) -> StateChooser:
	var chooser := StateChooser.new(nodes)
	chooser.source_wanted.connect(_add_state_in, CONNECT_DEFERRED)
	_show(chooser)
	return chooser


func _add_state_in(scene_path: String, preset: int) -> void:
	EditorInterface.open_scene_from_path(scene_path)
	var root := EditorInterface.get_edited_scene_root()
	if root.scene_file_path == scene_path:
		_ask_for_state([root]).choose(preset)


func _ask_for_profile_path(actor: Node) -> void:
	var dialog := EditorFileDialog.new()
	dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	dialog.title = "Save Setup as New Profile"
	dialog.add_filter("*.tres, *.res", "Rest Site Profile")
	dialog.current_file = actor.name.to_snake_case() + "_profile.tres"
	dialog.file_selected.connect(func(path: String) -> void: WSRFEditor.save_profile(actor, path))
	_show(dialog, Look.scaled(Vector2(900, 600)))


func _capture(actors: Array[Node]) -> void:
	for actor in actors:
		var site := Nodes.site_of(actor) if is_instance_valid(actor) else null
		if site and Thumbnails.objection(site):
			_tell("Can't capture a thumbnail of %s: %s." % [actor.name, Thumbnails.objection(site)])
			return
		if site and (not Thumbnails.is_hand_assigned(site) or await _may_replace(site)):
			await WSRFEditor.capture_thumbnail(site, true)


func _may_replace(site: RestSite) -> bool:
	var dialog := ConfirmationDialog.new()
	var words := "The thumbnail of %s was assigned by hand:\n%s\n\n"
	words += "Use a captured one instead? That file is left as it is."
	dialog.title = "Capture Thumbnail"
	dialog.dialog_text = words % [site.get_title(), Thumbnails.locate(site.thumbnail)]
	dialog.ok_button_text = "Replace"
	dialog.cancel_button_text = "Keep"
	var answers: Array[bool] = []
	dialog.confirmed.connect(answers.append.bind(true))
	_show(dialog)
	await dialog.tree_exited
	return not answers.is_empty()


func _tell(message: String) -> void:
	var dialog := AcceptDialog.new()
	dialog.title = TITLE
	dialog.dialog_text = message
	_show(dialog)


func _show(dialog: Window, size := Vector2i.ZERO) -> void:
	dialog.theme = EditorInterface.get_editor_theme()
	add_child(dialog)
	dialog.popup_centered(size)
	dialog.visibility_changed.connect(dialog.queue_free)

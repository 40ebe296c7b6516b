@tool
extends "setup_chooser.gd"
## Make Rest Site: also picks the region and, for a project's first site, the first steps.

const Proposals := preload("../setup/proposals.gd")
const Interaction := preload("../setup/interaction.gd")
const Sites := preload("../setup/sites.gd")
const Choices := preload("choices.gd")
const TextPicker := preload("text_picker.gd")
const CONTINUE: String = "wsrf/game/continue_on_start"
const START: String = "wsrf/respawn/start_is_checkpoint"
## Each setting's label and tooltip.
const SETTINGS: Dictionary[String, Array] = {
	CONTINUE:
	[
		"Continue from the save when the game starts",
		"Leave this off if your title screen calls WSRF.continue_game().",
	],
	START:
	[
		"Respawn at the start until there is a checkpoint",
		"Otherwise WSRF.respawn() does nothing before a site is activated.",
	],
}

var _region: TextPicker
var _enclosing: String
var _leave_interaction: CheckBox
var _mark_player: CheckBox
var _players: OptionButton
var _mark_level: CheckBox
var _settings: Dictionary[String, CheckBox] = {}


func _init(nodes: Array[Node]) -> void:
	super(nodes, "Make Rest Site")
	_enclosing = Sites.region_around(nodes[0])
	_region = TextPicker.new(_enclosing, Choices.site_regions)
	_region.line.tooltip_text = "What comes back when a player rests or respawns here."
	register_text_enter(_region.line)
	var note := Look.caption("* is everything")
	note.modulate.a = _about.modulate.a
	_options.add_child(Look.row([Look.caption("Resets the region"), _region, note]))
	_offer_own_interaction()
	var root := EditorInterface.get_edited_scene_root()
	if Nodes.find_all(root, "RestSite").is_empty() and not _project.has_site():
		_offer_first_steps(root)


func _offer_own_interaction() -> void:
	for node in _nodes:
		var clash := Interaction.describe(node, _project)
		if clash:
			_leave_interaction = Look.check(Interaction.OFFER, false)
			_options.add_child(Look.text(clash + " One press would do both things.", WIDTH))
			_options.add_child(_leave_interaction)
			_options.add_child(Look.hint(Interaction.REMEDY, WIDTH))
			return


func _offer_first_steps(root: Node) -> void:
	var heading: Array[Control] = [HSeparator.new(), Look.heading("For This Project's First Site")]
	for control in heading:
		_options.add_child(control)
	_offer_player(root)
	if Nodes.world_of(root) == null:
		var tooltip := "Adds a WSRFWorld, so that travel and loading find this level."
		_mark_level = Look.check("Mark this scene as a level", root not in _nodes, tooltip)
		_options.add_child(_mark_level)
	# Any other main scene may be a title screen, which a load at the start would skip.
	var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
	var starts_here := ResourceUID.ensure_path(main_scene) in ["", root.scene_file_path]
	var is_needed: Dictionary[String, bool] = {
		CONTINUE: not ProjectSettings.get_setting("wsrf/save/load_on_start"),
		# A reported death needs no checkpoint.
		START: _project.calls_respawn(),
	}
	for setting in SETTINGS:
		if is_needed[setting] and not ProjectSettings.get_setting(setting):
			var is_ticked := starts_here or setting != CONTINUE
			_settings[setting] = Look.check(SETTINGS[setting][0], is_ticked, SETTINGS[setting][1])
			_options.add_child(_settings[setting])
	if not (is_needed[START] or _project.any_script_matches("report_death")):
		var words := "Then call WSRF.report_death() where your player dies, or set its dies_when."
		_options.add_child(Look.hint(words, WIDTH))
	# Set Up Game may have left nothing to offer.
	for control in heading:
		control.visible = _options.get_child(-1) != heading[-1]


func _offer_player(root: Node) -> void:
	var known := Nodes.player_in(root)
	if known and Nodes.component_of(known):
		return
	var candidates := Proposals.players(root).filter(
		func(node: Node) -> bool: return node not in _nodes
	)
	if candidates.is_empty():
		var words := "No player is in this scene. In its own, use Add State with the preset Player."
		_options.add_child(Look.text(words, WIDTH))
		return
	var tooltip := "A respawn then revives it, and it keeps its coins and keys."
	_mark_player = Look.check("Mark the player", true, tooltip)
	_players = OptionButton.new()
	_players.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_players.fit_to_longest_item = false
	for candidate: Node in candidates:
		_players.add_item(root.get_path_to(candidate))
		_players.set_item_metadata(-1, candidate)
	_options.add_child(Look.row([_mark_player, _players]))


func _confirm() -> void:
	var options := {link = _link.button_pressed, settings = {}}
	var region := _region.line.text.strip_edges()
	# Left as it was, each node of a selection gets its own enclosing region.
	if region != _enclosing:
		options.region = region if region else "*"
	if _mark_player and _mark_player.button_pressed:
		options.player = _players.get_selected_metadata()
	if _leave_interaction and _leave_interaction.button_pressed:
		options.built_in_interaction = false
	options.mark_level = _mark_level != null and _mark_level.button_pressed
	for setting in _settings:
		if _settings[setting].button_pressed:
			options.settings[setting] = true
	var sites := WSRFEditor.make_rest_site(_nodes, chosen(), options)
	if sites.size() == 1:
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(sites[0])
		EditorInterface.edit_node(sites[0])

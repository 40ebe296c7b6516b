@tool
extends RefCounted
## The likely preset of a living node, by the evidence of Set Up Game. One of these reads the
## project once, so keep it for many questions.

const Game := preload("game.gd")
const Part := preload("part.gd")
const Project := preload("../project.gd")
const Proposal := preload("proposal.gd")
const Verdict := preload("verdict.gd")

var _game: Game


func _init(project := Project.new(false)) -> void:
	_game = Game.new(project)
	for file in _game.files():
		_game.read(file)


## A `StateComponent.PRESET_` constant, which is `otherwise` where nothing speaks for one.
func preset_of(node: Node, otherwise: int = StateComponent.PRESET_CUSTOM) -> int:
	var scene := node.scene_file_path
	var saved := _game.scenes.root_of(scene)
	var part := _part_of(node)
	part.instance_of = saved.instance_of if saved else ""
	var thing := _game.thing_of(part, scene)
	for connection in node.get_incoming_connections():
		thing.called.append(connection.callable.get_method())
	var verdict := Verdict.new(thing)
	var role := verdict.role
	# A node that has no script yet has only its name.
	if role.is_empty() and thing.scripts.is_empty() and not _game.is_place(part):
		role = (
			verdict.hints.find_key(Verdict.NAMED) if Verdict.NAMED in verdict.hints.values() else ""
		)
	return Proposal.PRESETS.get("permanent_shortcut" if role == Proposal.SITE else role, otherwise)


## The node as it is now, unsaved edits included.
func _part_of(node: Node) -> Part:
	var part := Part.new()
	part.name = node.name
	part.type = node.get_class()
	part.instance_of = node.scene_file_path
	part.groups = PackedStringArray(node.get_groups())
	var script: Script = node.get_script()
	if script is GDScript:
		var sources := _game.scenes.sources
		part.source = sources.at(script.resource_path)
		if part.source == null:
			part.source = sources.from_text("", script.source_code)
	part.is_unread = script != null and part.source == null
	if node.get("is_boss") is bool:
		part.values.is_boss = str(node.get("is_boss"))
	for declared in node.get_signal_list():
		for connection in node.get_signal_connection_list(declared.name):
			if connection.flags & CONNECT_PERSIST:
				part.connections.append({signal_name = declared.name, to = "/", method = ""})
	if node is AnimationMixer:
		_add_animations(part, node)
	for child in node.get_children():
		# Another actor is no evidence about this one, and a level may hold thousands.
		if _game.role_of(child.scene_file_path) not in Game.OWN_LIVES:
			part.children[child.name] = _part_of(child)
	return part


static func _add_animations(part: Part, mixer: AnimationMixer) -> void:
	part.animations = mixer.get_animation_list()
	for name in part.animations:
		var animation := mixer.get_animation(name)
		for track in animation.get_track_count():
			if animation.track_get_type(track) == Animation.TYPE_METHOD:
				var to := Part.join(mixer.root_node, animation.track_get_path(track))
				for key in animation.track_get_key_count(track):
					part.calls.append(
						{to = to, method = animation.method_track_get_name(track, key)}
					)

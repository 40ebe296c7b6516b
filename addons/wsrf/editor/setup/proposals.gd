@tool
extends RefCounted
## Guesses from the names in an actor's scripts, the likeliest first.

const Nodes := preload("../nodes.gd")
const Rules := preload("../rules.gd")
const Deaths := preload("deaths.gd")
const Facing := preload("facing.gd")
const HudCalls := preload("hud_calls.gd")
const Vitals := preload("vitals.gd")
const Patterns := preload("patterns.gd")

const ENDED := (
	"(^|_)(died|dead|death|defeated|killed|slain|destroyed|depleted|broken"
	+ "|collected|grabbed|picked|pickup|taken|consumed|opened|used)($|_)"
)
## `damage_taken` is no end.
const HURT := "damage|hit|hurt"
## Nor is a `drop_collected` of a part, where the actor has a better one.
const LOOT := "(?i)drop|loot|reward|item"
const WEALTH := (
	"(^|_)(coins?|gold|money|cash|currency|score|points|souls|gems?|stars|keys?|xp|exp|experience"
	+ "|level|inventory|items|collected|upgrades?|abilities|unlocked)($|_)|^_?has_(?!jumped|landed)"
	+ "|^_?(attack|defen[cs]e|(ammo|arrows?|bombs?|potions?)(_count)?)$"
)
const NOT_WEALTH := "hit_?points|health|speed|label|sound|scene|pressed"
## An actor that frees itself here was over already, by the game's own save.
const READY := "(?m)^func _ready\\(.*(\\n(\\s.*|#.*|))*"
const REMOVAL := "(?m)^[^#\\n]*\\b(queue_free|QueueFree|free|Free|mark_consumed)\\b"
const FUNCTION := "(?m)^func .*(\\n(\\s.*|#.*|))*"
## A function that has one of these waits for something, or is called when a wait is over.
const WAITS := "await |tween|connect\\(|finished|timeout|timer|_process\\("


## The component's properties that the preset leaves open, as far as they can be guessed.
static func for_role(actor: Node, preset: int) -> Dictionary:
	if preset == StateComponent.PRESET_PLAYER:
		return {
			persistent_properties = belongings(actor),
			refilled_properties = Vitals.refills(actor),
			after_restore = refreshes(actor),
			facing_node = Facing.proposal(actor),
		}
	var proposed := {}
	if is_one_shot(preset) and not ends_itself(actor):
		var found := endings(actor)
		if found:
			proposed.consumed_when = found[0]
	if can_die(preset) and not is_freed_at_once(actor):
		var found := Deaths.conditions(actor)
		if found:
			proposed.dies_when = found[0]
	return proposed


static func can_die(preset: int) -> bool:
	return (
		preset
		in [
			StateComponent.PRESET_ENEMY,
			StateComponent.PRESET_BOSS,
			StateComponent.PRESET_BREAKABLE_PROP,
		]
	)


static func is_one_shot(preset: int) -> bool:
	return preset in [StateComponent.PRESET_BOSS, StateComponent.PRESET_UNIQUE_PICKUP]


## Whether a script, an animation or a connection of the actor frees or consumes it.
static func ends_itself(actor: Node) -> bool:
	return _is_freed_by_its_scene(actor) or _sources_of(actor).any(_removes_the_actor)


## Whether the actor frees itself, and never after a wait such as a death's animation.
static func is_freed_at_once(actor: Node) -> bool:
	for source in _sources_of(actor):
		for function in Patterns.of(FUNCTION).search_all(source):
			var text := function.get_string()
			if _removes_the_actor(text) and Patterns.matches(WAITS, text):
				return false
	return ends_itself(actor) and not _is_freed_by_its_scene(actor)


## Candidates for `consumed_when`.
static func endings(actor: Node) -> PackedStringArray:
	var signals: PackedStringArray = []
	var tests: PackedStringArray = []
	var about_loot: PackedStringArray = []
	for part in Nodes.parts_of(actor):
		for declared in Nodes.signals_of(part):
			if Patterns.matches(ENDED, declared.name) and not Patterns.matches(HURT, declared.name):
				var is_loot := part != actor and Patterns.matches(LOOT, part.name + declared.name)
				var list := about_loot if is_loot else signals
				list.append(Nodes.member_path(actor, part, declared.name))
		for variable in Nodes.variables_of(part):
			var value := Nodes.member_expression(actor, part, variable.name)
			var is_flag: bool = variable.type in [TYPE_BOOL, TYPE_NIL]
			if (
				is_flag
				and Patterns.matches(ENDED, variable.name)
				and not Patterns.matches(HURT, variable.name)
			):
				tests.append(value)
			elif is_flag and Patterns.matches(Patterns.ALIVE, variable.name):
				tests.append("not " + value)
			elif variable.type != TYPE_OBJECT and Patterns.matches(Patterns.HEALTH, variable.name):
				tests.append(value + " <= 0")
	if Patterns.matches(
		"(?m)(^|:)\\s+(self\\.)?(hide\\(\\)|visible = false)", Nodes.source_of(actor)
	):
		tests.append("not visible")
	return signals + tests + about_loot


## The paths of the script variables that could be kept through a death: all but nodes and assets.
static func keepable(actor: Node) -> PackedStringArray:
	var paths: PackedStringArray = []
	for part in Nodes.parts_of(actor):
		for variable in Nodes.variables_of(part):
			if not _holds_nodes(variable) and Rules.can_store(variable.type):
				paths.append(Nodes.member_path(actor, part, variable.name))
	return paths


## Candidates for a player's `persistent_properties`.
static func belongings(actor: Node) -> PackedStringArray:
	var is_kept := func(path: String) -> bool:
		var part := actor.get_node(path.get_slice(":", 0)) if ":" in path else actor
		# These parts only show what the player has.
		return is_wealth(path.split(":")[-1]) and not (part is Control or part is AnimationMixer)
	var found := PackedStringArray(Array(keepable(actor)).filter(is_kept))
	return found + Vitals.raised_maximums(actor)


## Candidates for `after_restore`: the calls with which the actor tells a HUD of its variables.
static func refreshes(actor: Node) -> PackedStringArray:
	var refilled := PackedStringArray(Array(Vitals.refills(actor)).map(Vitals.path_of))
	return HudCalls.needed(actor, belongings(actor) + refilled)


## The nodes that look like the player, the likeliest first.
static func players(root: Node) -> Array[Node]:
	var scores: Dictionary[Node, int] = {}
	for node in Nodes.find_all(root, "Node"):
		if node.owner != root or not (node is Node2D or node is Node3D):
			continue
		var is_body := node is PhysicsBody2D or node is PhysicsBody3D
		var is_scripted := node.get_script() != null
		var score := 8 if Nodes.is_player(node) else 0
		if is_body or is_scripted:
			score += (
				4 if Patterns.matches("(?i)player|hero", node.name + node.scene_file_path) else 0
			)
			score += 2 if is_scripted and "Input." in Nodes.source_of(node) else 0
		if score:
			scores[node] = score + int(is_body)
	var found: Array[Node] = scores.keys()
	found.sort_custom(func(a: Node, b: Node) -> bool: return scores[a] > scores[b])
	return found


static func is_wealth(variable: String) -> bool:
	return Patterns.matches(WEALTH, variable) and not Patterns.matches(NOT_WEALTH, variable)


## Any object counts, and a collection whose items are nodes.
static func _holds_nodes(variable: Dictionary) -> bool:
	if variable.type not in [TYPE_ARRAY, TYPE_DICTIONARY]:
		return variable.type == TYPE_OBJECT
	for item: String in variable.hint_string.split(";", false):
		for named in ProjectSettings.get_global_class_list():
			if named["class"] == item:
				item = load(named.path).get_instance_base_type()
		if ClassDB.class_exists(item) and ClassDB.is_parent_class(item, "Node"):
			return true
	return false


## The text of the actor's scripts, without their `_ready`.
static func _sources_of(actor: Node) -> Array[String]:
	var sources: Array[String] = []
	for part in Nodes.parts_of(actor):
		sources.append(Patterns.of(READY).sub(Nodes.source_of(part), ""))
	return sources


static func _removes_the_actor(source: String) -> bool:
	for line in Patterns.of(REMOVAL).search_all(source):
		if not _frees_a_part(line.get_string()):
			return true
	return false


static func _is_freed_by_its_scene(actor: Node) -> bool:
	for connection in actor.get_incoming_connections():
		if connection.callable.get_method() == &"queue_free":
			return true
	for part in Nodes.parts_of(actor):
		if part is AnimationMixer and _animation_frees(part, actor):
			return true
	return false


## `$Mesh.queue_free()` leaves the actor; `queue_free()` and `owner.queue_free()` don't.
static func _frees_a_part(line: String) -> bool:
	var has_target := Patterns.matches("\\.(queue_free|QueueFree|free|Free)$", line)
	return (
		has_target
		and not Patterns.matches("(self|owner|actor|parent|get_parent\\(\\))\\.\\w+$", line)
	)


static func _animation_frees(mixer: AnimationMixer, actor: Node) -> bool:
	var base := mixer.get_node_or_null(mixer.root_node)
	for name in mixer.get_animation_list() if base else PackedStringArray():
		var animation := mixer.get_animation(name)
		for track in animation.get_track_count():
			if animation.track_get_type(track) != Animation.TYPE_METHOD:
				continue
			for key in animation.track_get_key_count(track):
				if animation.method_track_get_name(track, key) == &"queue_free":
					if base.get_node_or_null(animation.track_get_path(track)) == actor:
						return true
	return false

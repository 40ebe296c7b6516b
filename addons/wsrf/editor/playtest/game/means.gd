extends RefCounted
## The means by which a game itself hurts, kills, uses or touches one of its nodes.

const Nodes := preload("../../nodes.gd")
const Patterns := preload("../../setup/patterns.gd")

const HURTS := "^_?((take|apply|receive|get|got|on|be)_?)?(damaged?|dmg|hit|hurt)(_from|_by)?$"
const KILLS := "^_?(?:die|kill|death|destroy|break|explode|shatter|smash|squash|stomp)$"
const USES := "^_?(on_|player_)?(interact|use|open|activate|toggle|pull|collect|pick_?up|unlock)$"
const AMOUNT := "(?i)amount|damage|dmg|value|points|power|strength|health|hp"
const HARM := "(?i)^_?(attack_|base_)?(damage|dmg|power|amount)(_amount)?$"
const PUSH := "(?i)dir|knock|force|pos|impulse|impact|velocity|normal|point|origin"
const TOUCHES: PackedStringArray = [
	"body_entered", "area_entered", "body_shape_entered", "area_shape_entered"
]
## A reload alone may also be the end of a game that is won.
const DEADLY := (
	"(?is)report_death\\(|^(?=.*reload_current_scene\\()"
	+ ".*(?<![a-z])(kill|death|dead|died?(?![a-z])|hazard|spike|lava)"
)
## A script with one of these takes the player out of the level.
const LEAVES := (
	"(?i)change_scene|reload_current_scene|\\.quit\\(|report_death\\(|WSRF\\.(go_to|respawn|end_game)"
	+ "|\\b(load|change|switch|go_?to)_(new_|next_|to_)?(level|scene|room|map)\\w*\\("
)


## The methods of the node and its parts whose names match, each with its `part` and `args`.
static func methods(node: Node, pattern: String) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for part in Nodes.parts_of(node):
		var script: Script = part.get_script()
		if script == null or part is Control:
			continue
		# The `hit` or `destroy` of a weapon or an effect is not about the node that holds it.
		var is_own := part == node or pattern == HURTS or has_health(part)
		for method in script.get_script_method_list() if is_own else ([] as Array[Dictionary]):
			if Patterns.matches(pattern, method.name.to_snake_case()):
				found.append(method.merged({part = part}))
	return found


## Calls one of `methods` with arguments that suit it. False if it can't make them.
static func invoke(method: Dictionary, amount: float) -> bool:
	var arguments := []
	var wanted: Array = method.args.slice(0, method.args.size() - method.default_args.size())
	if wanted.is_empty() and method.args and Patterns.matches(AMOUNT, method.args[0].name):
		wanted = method.args.slice(0, 1)
	for argument: Dictionary in wanted:
		arguments.append(_value_for(argument, method, amount))
	if arguments.has(null):
		return false
	# A weapon carries its own damage, which is the wanted amount for this one call.
	var lent: Array[Array] = []
	for weapon: Variant in arguments:
		var script: Script = weapon.get_script() if weapon is Object else null
		for variable in script.get_script_property_list() if script else ([] as Array[Dictionary]):
			if Patterns.matches(HARM, variable.name) and is_number(weapon.get(variable.name)):
				lent.append([weapon, variable.name, weapon.get(variable.name)])
				weapon.set(variable.name, type_convert(ceilf(amount), typeof(lent[-1][2])))
	method.part.callv(method.name, arguments)
	for loan in lent:
		if is_instance_valid(loan[0]):
			loan[0].set(loan[1], loan[2])
	return true


## The text of one of the node's functions.
static func body_of(node: Node, function: String) -> String:
	var pattern := "(?m)^func %s\\s*\\(.*(\\n([\\s#)].*|))*" % function
	var found := Patterns.of(pattern).search(Nodes.source_of(node))
	return found.get_string() if found else ""


## The areas of the node that a script listens to.
static func areas(node: Node) -> Array[Node]:
	var is_heard := func(part: Node) -> bool:
		if not (part is Area2D or part is Area3D):
			return false
		return part == node or Array(TOUCHES).any(part.has_connections)
	return Nodes.parts_of(node).filter(is_heard)


## Whether the script of an area, or one that listens to it, matches.
static func area_leads_to(area: Node, pattern: String) -> bool:
	var listeners: Array[Node] = [area]
	for touch in TOUCHES:
		for connection in area.get_signal_connection_list(touch):
			if connection.callable.get_object() is Node:
				listeners.append(connection.callable.get_object())
	var leads := func(node: Node) -> bool:
		return Patterns.matches(pattern, "%s\n%s" % [node.name, Nodes.source_of(node)])
	return listeners.any(leads)


## The middle of an area's first shape.
static func middle_of(area: Node) -> Variant:
	for child in area.get_children():
		if child is CollisionPolygon2D and child.polygon:
			var sum := (
				Array(child.polygon).reduce(func(a: Vector2, b: Vector2) -> Vector2: return a + b)
				as Vector2
			)
			return child.to_global(sum / child.polygon.size())
		if child is CollisionShape2D or child is CollisionShape3D:
			return child.global_position
	return area.get("global_position")


## The node's health variables, by the paths that a component's lists would have.
static func health_of(node: Node) -> Dictionary[String, Variant]:
	var found: Dictionary[String, Variant] = {}
	for part in Nodes.parts_of(node):
		for variable in (
			Nodes.variables_of(part) if part is not Control else ([] as Array[Dictionary])
		):
			if (
				Patterns.matches(Patterns.HEALTH, variable.name)
				and is_number(part.get(variable.name))
			):
				found[Nodes.member_path(node, part, variable.name)] = part.get(variable.name)
	return found


static func has_health(part: Node) -> bool:
	var is_health := func(variable: Dictionary) -> bool:
		return Patterns.matches(Patterns.HEALTH, variable.name)
	return Nodes.variables_of(part).any(is_health)


static func is_spent(node: Node) -> bool:
	return health_of(node).values().any(func(health: float) -> bool: return health <= 0.0)


static func is_number(value: Variant) -> bool:
	return value is int or value is float


static func read(node: Node, path: String) -> Variant:
	var part := node.get_node_or_null(path.get_slice(":", 0)) if ":" in path else node
	return part.get(path.split(":")[-1]) if part else null


static func write(node: Node, path: String, value: Variant) -> void:
	var part := node.get_node(path.get_slice(":", 0)) if ":" in path else node
	part.set(path.split(":")[-1], value)


static func _value_for(argument: Dictionary, method: Dictionary, amount: float) -> Variant:
	var type: int = argument.type
	if type == TYPE_NIL and Patterns.matches(AMOUNT, argument.name):
		type = TYPE_INT
	elif type == TYPE_NIL and Patterns.matches(PUSH, argument.name):
		type = TYPE_VECTOR3 if WSRF.get_player() is Node3D else TYPE_VECTOR2
	match type:
		TYPE_INT, TYPE_FLOAT:
			var is_choice: bool = argument["class_name"] != &""
			return 0 if is_choice else type_convert(maxf(1.0, ceilf(amount)), type)
		TYPE_VECTOR2:
			return Vector2.RIGHT
		TYPE_VECTOR3:
			return Vector3.RIGHT
		TYPE_NIL, TYPE_OBJECT:
			return _object_for(argument, method)
	return type_convert(null, type) if type != TYPE_STRING else ""


## An object that has what the method reads of this argument: the player or its weapon if they do.
## Else a new object of the argument's class, which describes a blow.
static func _object_for(argument: Dictionary, method: Dictionary) -> Object:
	var type: String = argument["class_name"]
	var script: Script = null
	for named in ProjectSettings.get_global_class_list():
		if named["class"] == type:
			script = load(named.path)
	if script and not ClassDB.is_parent_class(script.get_instance_base_type(), "Node"):
		var needs_values := func(one: Dictionary) -> bool:
			return one.name == "_init" and one.args.size() > one.default_args.size()
		var can_be_made := (
			script.can_instantiate() and not script.get_script_method_list().any(needs_values)
		)
		return script.call("new") if can_be_made else null
	var members := _members_read(argument.name, method)
	var player := WSRF.get_player()
	var nodes := Nodes.find_all(player, "Node") if player else ([] as Array[Node])
	nodes += Nodes.find_all(method.part.get_tree().root, "Node").slice(1)
	var is_of_type := func(object: Object) -> bool:
		return is_instance_of(object, script) if script else (not type or object.is_class(type))
	var suits := func(object: Variant) -> bool:
		return (
			is_instance_valid(object)
			and is_of_type.call(object)
			and members.all(func(member: String) -> bool: return member in object)
		)
	for node in nodes:
		if suits.call(node):
			return node
		for variable in Nodes.variables_of(node) if members else ([] as Array[Dictionary]):
			if suits.call(node.get(variable.name)):
				return node.get(variable.name)
	var at := nodes.find_custom(is_of_type)
	return nodes[at] if at >= 0 else null


## A method that only hands its argument on mostly does so to a part that has the same name for it.
static func _members_read(argument: String, method: Dictionary) -> Array:
	var pattern := Patterns.of("\\b%s\\.(\\w+)" % argument)
	var reads := pattern.search_all(body_of(method.part, method.name))
	if reads.is_empty():
		reads = pattern.search_all("".join(Nodes.parts_of(method.part).map(Nodes.source_of)))
	return reads.map(func(read: RegExMatch) -> String: return read.get_string(1))

@tool
extends RefCounted
## Reads from an actor's scripts how it tells a HUD of its variables, for `after_restore`.

const Nodes := preload("../nodes.gd")
const Patterns := preload("patterns.gd")
const Conditions := preload("../health/conditions.gd")

const REFRESH := "^_?(update|refresh)_(hud|ui|.*(label|bar|display|counter)s?)$"
const CHANGE := "_(changed?|updated?)$|^(changed|updated)$"
## No HUD shows these, and telling of them would turn or move the actor.
const MOTION := "direction|facing|position|velocity|state|anim"
const RECEIVER := '(\\$"[^"]+"|[$%]?[\\w/%.]+?)'
## A statement such as `bar.update_health(hp)`, and one such as `$Label.text = str(coins)`.
const SHOWS := (
	"(?m)^\\s+" + RECEIVER + "\\.((?:update|refresh|set|show|display)\\w*)\\((.+)\\)\\s*$"
)
const ASSIGNS := "(?m)^\\s+" + RECEIVER + "\\.(text|value)\\s*=(?!=)\\s*([^#\\n]+)"
const DISPLAY := "(?i)ui|hud|label|bar|counter|display|meter"
## The part of `_ready` before its first `await`.
const START := "(?m)^func _ready\\(.*(\\n(?!.*\\bawait\\b)(\\s.*|#.*|))*"
## A string, a node's path, or a name that does not follow a dot.
const TERM := Conditions.QUOTED + '|\\$"[^"]+"|\\$[\\w/%]+|^%\\w+|' + Conditions.NAME


## The calls that a HUD needs. `shown` has the paths of the persistent and refilled properties.
static func needed(actor: Node, shown: PackedStringArray) -> PackedStringArray:
	var calls: PackedStringArray = []
	for part in Nodes.parts_of(actor):
		var variables := Nodes.variables_of(part).map(_name_of)
		var is_shown := func(name: String) -> bool:
			return Nodes.member_path(actor, part, name) in shown
		var own := variables.filter(is_shown)
		var found := _signals(actor, part, own) + _refreshes(actor, part)
		# A script with a function or a signal for the purpose repeats these statements there.
		for name: String in own:
			if not _has_refresh(part) and not Patterns.matches(_word(name), " ".join(found)):
				found.append_array(_statements(actor, part, name))
		for call in found:
			if call not in calls:
				calls.append(call)
	return calls


## Every signal of a change that could be emitted with the script's variables.
static func possible(actor: Node) -> PackedStringArray:
	var calls: PackedStringArray = []
	for part in Nodes.parts_of(actor):
		for declared in Nodes.signals_of(part):
			var arguments: Variant = _arguments_of(part, declared)
			if arguments != null and _tells_of_a_change(declared.name):
				calls.append(_emit(actor, part, declared.name, arguments))
	return calls


static func _signals(actor: Node, part: Node, shown: Array) -> PackedStringArray:
	var calls: PackedStringArray = []
	var start := Patterns.of(START).search(Nodes.source_of(part))
	for declared in Nodes.signals_of(part):
		var arguments: Variant = _arguments_of(part, declared)
		if arguments == null or Patterns.matches(MOTION, declared.name):
			continue
		var is_needed := false
		if _tells_of_a_change(declared.name):
			is_needed = _are_for_a_hud(part, arguments, declared.name, shown)
		elif Patterns.matches("collect|pick|gain|earn|add", declared.name):
			is_needed = arguments.any(func(argument: String) -> bool: return argument in shown)
		# What a script tells at its start, a listener must also hear when it is fresh again.
		var is_told_at_start := (
			start and Patterns.matches(_emits(declared.name), start.get_string())
		)
		if is_needed or (arguments and is_told_at_start):
			calls.append(_emit(actor, part, declared.name, arguments))
	return calls


## A HUD shows numbers. A flag or a node is rather told to the actor's other parts.
static func _are_for_a_hud(part: Node, arguments: Array, signal_name: String, shown: Array) -> bool:
	for variable in Nodes.variables_of(part):
		var is_named := variable.name.trim_prefix("_") as String in signal_name
		var is_told: bool = variable.name in arguments or (arguments.is_empty() and is_named)
		if is_told and (variable.name in shown or variable.type in [TYPE_INT, TYPE_FLOAT]):
			return true
	return arguments.is_empty() and not shown.is_empty()


static func _refreshes(actor: Node, part: Node) -> PackedStringArray:
	var calls: PackedStringArray = []
	var script: Script = part.get_script()
	for method: Dictionary in script.get_script_method_list() if script else []:
		if method.args.is_empty() and Patterns.matches(REFRESH, method.name):
			calls.append(Nodes.member_expression(actor, part, method.name + "()"))
	return calls


static func _has_refresh(part: Node) -> bool:
	return not _refreshes(part, part).is_empty()


## The statements with which a script hands this variable straight to a display.
static func _statements(actor: Node, part: Node, variable: String) -> PackedStringArray:
	var calls: PackedStringArray = []
	var forms: Dictionary[String, String] = {SHOWS: "%s.%s(%s)", ASSIGNS: '%s.set("%s", %s)'}
	for pattern in forms:
		for found in Patterns.of(pattern).search_all(Nodes.source_of(part)):
			var value := found.get_string(3).strip_edges()
			var call := forms[pattern] % [found.get_string(1), found.get_string(2), value]
			var is_display := pattern == ASSIGNS or Patterns.matches(DISPLAY, found.get_string(1))
			if is_display and Patterns.matches(_word(variable), value) and _works(part, call):
				calls.append(_on_actor(actor, part, call))
	return calls


## The arguments with which the script emits a signal, or else the variables that its parameters
## name. Null if neither can be had from the script's members alone.
static func _arguments_of(part: Node, declared: Dictionary) -> Variant:
	var known := Nodes.variables_of(part).map(_name_of)
	var options: Array[Array] = []
	for emit in Patterns.of(_emits(declared.name)).search_all(Nodes.source_of(part)):
		options.append(Array(emit.get_string(1).split(",", false)).map(_stripped))
	options.append(declared.args.map(_name_of))
	options.append([declared.name.rsplit("_", true, 1)[0]])
	var is_usable := func(argument: String) -> bool:
		var names := Patterns.of(Conditions.NAME).search_all(argument)
		var is_variable := func(name: RegExMatch) -> bool: return name.get_string() in known
		return names.any(is_variable) and _works(part, argument)
	for arguments in options:
		# A signal that declares no parameters may be emitted with any.
		var fits: bool = arguments.size() == declared.args.size() or declared.args.is_empty()
		if fits and arguments.all(is_usable):
			return arguments
	return null


static func _emit(actor: Node, part: Node, signal_name: String, arguments: Array) -> String:
	var list := ['"%s"' % signal_name]
	for argument: String in arguments:
		list.append(_on_actor(actor, part, argument))
	return Nodes.member_expression(actor, part, "emit_signal(%s)" % ", ".join(list))


## Rewrites code of a part's script as an expression on the actor, which knows no `$`.
static func _on_actor(actor: Node, part: Node, code: String) -> String:
	var members := Conditions.members_of(part)
	var terms := Patterns.of("(*UCP)" + TERM.replace("(*UCP)", "")).search_all(code)
	terms.reverse()
	for term in terms:
		var text := term.get_string()
		if text.left(1) in ["$", "%"]:
			var get_node := 'get_node("%s")' % text.trim_prefix("$").replace('"', "")
			text = Nodes.member_expression(actor, part, get_node)
		elif text in members:
			text = Nodes.member_expression(actor, part, text)
		code = code.left(term.get_start()) + text + code.substr(term.get_end())
	return code


## Whether the code needs no local variable and no autoload.
static func _works(part: Node, code: String) -> bool:
	return Conditions.fault(part, _on_actor(part, part, code)).is_empty()


static func _tells_of_a_change(signal_name: String) -> bool:
	return Patterns.matches(CHANGE, signal_name) and not Patterns.matches(MOTION, signal_name)


## A pattern for the emitting of a signal, whose group has the arguments.
static func _emits(signal_name: String) -> String:
	var arguments := "((?:[^()\\n]|\\([^()\\n]*\\))*)\\)"
	return '(?:\\b{0}\\.emit\\(|emit_signal\\(&?"{0}",?)'.format([signal_name]) + arguments


static func _word(name: String) -> String:
	return "\\b%s\\b" % name


static func _name_of(member: Dictionary) -> String:
	return member.name


static func _stripped(text: String) -> String:
	return text.strip_edges()

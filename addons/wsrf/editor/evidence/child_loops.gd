@tool
extends RefCounted
## Finds a script that treats all of its node's children alike, which one more child would break.

const Patterns := preload("../setup/patterns.gd")
const Proposal := preload("proposal.gd")
const Source := preload("source.gd")

## The groups are the indent, the variable, its type and the loop's body.
const LOOP := (
	"(?m)^([ \\t]+)for (\\w+)(?:\\s*:\\s*(\\w+))? in (?:self\\.)?get_children\\(\\)\\s*:"
	+ "(.*(?:\\n(?:\\1[ \\t].*|(?=\\n)))*+)"
)
const CHECK := "\\b{0}\\s+(is|as)\\b|\\bin {0}\\b|\\b{0}\\.(has_|is_in_group|is_class|name\\b)"


## Unticks a proposal that would add a child to a node with such a script.
static func warn(proposal: Proposal, source: Source) -> void:
	if source and Patterns.of(LOOP).search_all(source.code).any(_needs_a_kind):
		proposal.sure = false
		proposal.reason += (
			" But its script treats all of its children alike, and would fail on WSRF's node."
			+ " Let that loop check each child's class first."
		)


static func _needs_a_kind(loop: RegExMatch) -> bool:
	var child := loop.get_string(2)
	var body := loop.get_string(4)
	if loop.get_string(3) not in ["", "Node", "Object", "Variant"]:
		return true
	if Patterns.matches(CHECK.format([child]), body):
		return false
	for found in Patterns.of("\\b%s\\.(\\w+)" % child).search_all(body):
		if not _suits_any_node(found.get_string(1)):
			return true
	return false


static func _suits_any_node(member: String) -> bool:
	if member in ["queue_free", "free"]:
		return false
	return (
		ClassDB.class_has_method("Node", member)
		or ClassDB.class_has_signal("Node", member)
		or ClassDB.class_get_property_getter("Node", member) != &""
	)

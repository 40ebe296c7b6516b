@tool
@abstract
extends RefCounted
## One family of checks, run on one branch of one scene.

const Nodes := preload("../nodes.gd")
const Rules := preload("../rules.gd")
const Transaction := preload("../transaction.gd")
const Facts := preload("facts.gd")
const Finding := preload("finding.gd")

var findings: Array[Finding] = []

var _facts: Facts
var _root: Node
var _branch: Node


func _init(facts: Facts, branch: Node) -> void:
	_facts = facts
	_branch = branch
	_root = Nodes.root_of(branch)


@abstract func run() -> void


func _error(code: String, node: Node, message: String) -> Finding:
	findings.append(Finding.new(code, Finding.ERROR, node, message))
	return findings[-1]


func _warn(code: String, node: Node, message: String) -> Finding:
	findings.append(Finding.new(code, Finding.WARNING, node, message))
	return findings[-1]


static func _write(step: Transaction, node: Node, property: String, value: Variant) -> void:
	step.set_value(node, property, value)

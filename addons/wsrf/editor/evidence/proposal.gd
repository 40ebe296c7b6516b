@tool
extends RefCounted
## One thing that Set Up Game would change, and why. It is plain data, and holds no node.

const Proposal := preload("proposal.gd")

const SITE := "site"
const LEVEL := "level"
const AUTOLOAD := "autoload"
const DEATH_LINE := "death_line"
const SETTING := "setting"
## The role of each of a proposal's `edits`.
const EDIT := "edit"
## The other roles, each with its preset.
const PRESETS: Dictionary[String, int] = {
	"player": StateComponent.PRESET_PLAYER,
	"enemy": StateComponent.PRESET_ENEMY,
	"boss": StateComponent.PRESET_BOSS,
	"unique_pickup": StateComponent.PRESET_UNIQUE_PICKUP,
	"permanent_shortcut": StateComponent.PRESET_PERMANENT_SHORTCUT,
	"breakable_prop": StateComponent.PRESET_BREAKABLE_PROP,
	"trap": StateComponent.PRESET_TRAP,
	"runtime_actor": StateComponent.PRESET_RUNTIME_ACTOR,
}

## The file that it is about: a scene, an autoload's file, the file that has a death line, or
## `res://project.godot` for a setting.
var scene: String
## A node's path from the scene's root, which is `.` itself. For an autoload or a setting this is
## its name, and for a death line the name of its function.
var node: String
var role: String
## Whether the evidence leaves no real doubt. Only then is it ticked at first.
var sure: bool
## One or two sentences for a designer.
var reason: String
## The properties to set: of the `StateComponent` for a preset, and of the `RestSite` for a site.
## A setting has its name and its value. A site at which the game uses the interact key has
## `built_in_interaction = false`.
var values: Dictionary = {}
## The script changes that go with it. Those that are sure are made with it.
var edits: Array[Proposal] = []

## The number of a death line, or of an edit's first line, from 1.
var line := 0
## That whole line as the file has it, with its indent and without its line ending. An edit may
## have several lines, and keeps their number.
var old_text := ""
var new_text := ""


func _init(file := "", path := ".", what := "", is_sure := false, why := "") -> void:
	scene = file
	node = path
	role = what
	sure = is_sure
	reason = why


func to_dictionary() -> Dictionary:
	var row := {scene = scene, node = node, role = role, sure = sure, reason = reason}
	if values:
		row.values = values
	if line:
		row.merge({line = line, old_text = old_text, new_text = new_text})
	if edits:
		row.edits = edits.map(func(edit: Proposal) -> Dictionary: return edit.to_dictionary())
	return row

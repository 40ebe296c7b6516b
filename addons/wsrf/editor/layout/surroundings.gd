@tool
extends RefCounted
## What the sites of one scene share: its walls and floors, and the size of its player.

const Nodes := preload("../nodes.gd")
const Layout := preload("layout.gd")
const Layout2D := preload("layout_2d.gd")
const Layout3D := preload("layout_3d.gd")
const Solids2D := preload("solids_2d.gd")
const Solids3D := preload("solids_3d.gd")
const ALL_LAYERS := 0xFFFFFFFF

var player: Node

var _root: Node
var _solids_2d: Solids2D
var _solids_3d: Solids3D


## `other_player` serves if the scene has no player of its own.
func _init(root: Node, other_player: Node = null) -> void:
	_root = root
	player = Nodes.player_in(root)
	player = player if player else other_player


## Null for an actor that is neither 2D nor 3D.
func layout(actor: Node, as_door := false) -> Layout:
	var mask: int = player.get("collision_mask") if player and "collision_mask" in player else 0
	mask = mask if mask else ALL_LAYERS
	if actor is Node3D:
		_solids_3d = _solids_3d if _solids_3d else Solids3D.new(_root, mask)
		return Layout3D.new(actor, _solids_3d, player as Node3D, as_door)
	if actor is CanvasItem:
		_solids_2d = _solids_2d if _solids_2d else Solids2D.new(_root, mask)
		return Layout2D.new(actor, _solids_2d, player as CanvasItem, as_door)
	return null

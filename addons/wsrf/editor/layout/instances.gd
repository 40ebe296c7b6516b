@tool
extends RefCounted
## A site's own scene has no ground, so its markers are placed by the levels that use it.

const Nodes := preload("../nodes.gd")
const Project := preload("../project.gd")
const Layout := preload("layout.gd")
const Surroundings := preload("surroundings.gd")

## The layout around each instance of the scene.
var _layouts: Dictionary[Node, Layout] = {}
var _roots: Array[Node] = []


## `player_scene` is for a player that is not marked yet.
func _init(scene: String, player_scene := "") -> void:
	var project := Project.new(false)
	var levels: PackedStringArray = []
	for other in project.files(["tscn", "scn"]):
		if scene in Project.dependencies(other):
			levels.append(other)
		if player_scene.is_empty() and "\nis_player = true" in project.text(other):
			player_scene = other
	var holder := _open(player_scene) if levels else null
	var player := Nodes.player_in(holder) if holder else null
	for level in levels:
		_add(_open(level), scene, player if player else holder)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for root in _roots:
			root.free()


## The transform under the scene's root that suits the most instances. Null if there are none.
func spot_for(rank: int) -> Variant:
	var fits: Dictionary[Variant, int] = {}
	for instance in _layouts:
		var spot: Variant = _layouts[instance].spot_for(instance, rank)
		var suits := func(it: Node) -> bool:
			return _layouts[it].judge(it, spot) == Layout.Footing.GOOD
		if spot not in fits:
			fits[spot] = _layouts.keys().filter(suits).size()
		if fits[spot] == _layouts.size():
			break
	return fits.find_key(fits.values().max()) if fits else null


func _add(level: Node, scene: String, player: Node) -> void:
	var surroundings := Surroundings.new(level, player) if level else null
	for node in level.find_children("*", "", true, false) if level else ([] as Array[Node]):
		if node.scene_file_path == scene:
			_layouts[node] = surroundings.layout(node)


func _open(path: String) -> Node:
	var scene := load(path) as PackedScene if path else null
	var root := scene.instantiate() if scene else null
	if root:
		_roots.append(root)
	return root

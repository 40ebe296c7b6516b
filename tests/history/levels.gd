extends RefCounted
## Writes the game's scene files, in 2D or in 3D, with or without its update.

const Kinds := preload("kinds.gd")
const Pieces := preload("pieces.gd")
const Setup := preload("setup.gd")

var _setup: Setup
var _updated: bool
var _pieces: Pieces


func _init(test: WSRFTest, setup: Setup, updated: bool) -> void:
	_setup = setup
	_updated = updated
	_pieces = Pieces.new(test, setup.flat)


func write() -> void:
	_pieces.scene("title", Control.new())
	var hands := _pieces.node("Hands")
	hands.set_meta("place", "hands")
	var player := _pieces.node("Player", "player", {}, [hands, _reach()])
	player.add_to_group("player", true)
	var death := {dropped_properties = ["souls"], death_seconds = 0.05}
	var values := death.merged({persistent_properties = ["coins"]})
	_pieces.mark(player, StateComponent.PRESET_PLAYER, values)
	var player_scene := _pieces.scene("player", player)
	_pieces.scene("main", _pieces.node("Main", "main", {}, [player_scene.instantiate()]))
	for level_name: String in Setup.LEVELS:
		var level := _level(level_name)
		level.add_child(WSRFWorld.new() if _setup.under_main else player_scene.instantiate(), true)
		_pieces.scene(level_name, level)


## The player touches its drop with this area, whose shape is off until it means to.
func _reach() -> Node:
	var area: Node = Area2D.new() if _setup.flat else Area3D.new()
	var shape: Node = CollisionShape2D.new() if _setup.flat else CollisionShape3D.new()
	shape.shape = CircleShape2D.new() if _setup.flat else SphereShape3D.new()
	area.name = "Reach"
	shape.disabled = true
	area.add_child(shape, true)
	return area


func _level(level_name: String) -> Node:
	var level := _place(level_name)
	level.add_to_group("level", true)
	var region := WSRFRegion.new()
	region.regions = ["World." + level_name]
	level.add_child(region, true)
	var resets: String = "World" if level_name == Setup.LEVELS[0] else region.regions[0]
	level.add_child(_site("fire", resets, false))
	level.add_child(_site("flag", resets, true))
	for stand: String in Setup.STANDS:
		var point := WSRFSpawnPoint.new()
		point.spawn_id = stand
		var marker := _pieces.node("at_" + stand, "", {}, [point])
		marker.position.y = Setup.STANDS[stand].y
		level.add_child(marker)
	for room: String in Setup.ROOMS:
		var place := "%s.%s" % [level_name, room]
		var cell := WSRFStreamCell.new()
		cell.name = "Cell"
		cell.scene_path = _pieces.scene(place, _place(place)).resource_path
		cell.unload_distance = 55
		cell.add_to_group("cell", true)
		var anchor := _pieces.node(room, "", {}, [cell])
		anchor.position.y = Setup.ROOMS[room]
		level.add_child(anchor)
	return level


func _site(site_name: String, region: String, rolls_back: bool) -> Node:
	var site := RestSite.new()
	site.name = "RestSite"
	site.region = region
	site.roll_back_on_respawn = rolls_back
	site.show_messages = false
	site.built_in_interaction = false
	var actor := _pieces.node(site_name, "", {}, [site])
	return _pieces.mark(actor, StateComponent.PRESET_PERMANENT_SHORTCUT)


## A level or a room, with its things.
func _place(place: String) -> Node:
	var drops := "Loot" if _updated and "renamed_parent" in _setup.parts else "Drops"
	var root := _pieces.node(place.to_pascal_case(), "", {}, [_pieces.node(drops)])
	root.set_meta("place", place)
	var kinds := _setup.kinds_in(place, _updated)
	for kind: String in kinds:
		for node in _pieces.of_kind(kind):
			node.name = (kind + " " + node.name).to_pascal_case()
			node.position.x = Kinds.column(kind) * Purse.COLUMN
			root.add_child(node)
			if "loot_parent" in node:
				node.loot_parent = "../" + drops
			if "home" in node:
				node.home = [place, Kinds.column(kind)]
	if "rubble" in kinds:
		root.add_child(_ground(["rubble"], StateComponent.PRESET_BREAKABLE_PROP))
	var firm := kinds.filter(func(kind): return kind in ["ground", "ledge"])
	if firm:
		root.add_child(_ground(firm, StateComponent.PRESET_PERMANENT_SHORTCUT))
	var painted := kinds.filter(func(kind): return "flat" in Kinds.ALL[kind])
	if painted:
		root.add_child(_tiles(painted))
	return root


## A tile map layer or a grid map, with a cell in the column of each kind.
func _ground(kinds: Array, preset: int) -> Node:
	var ground: Node = TileMapLayer.new() if _setup.flat else GridMap.new()
	ground.name = "Rubble" if "rubble" in kinds else "Ground"
	ground.set_script(preload("game/ground.gd"))
	ground.soft_column = Kinds.column(ground.name.to_lower())
	ground.add_to_group("ground", true)
	for kind: String in kinds:
		if _setup.flat:
			ground.set_cell(Vector2i(Kinds.column(kind), 0), 0, Vector2i.ZERO)
		else:
			ground.set_cell_item(Vector3i(Kinds.column(kind), 0, 0), 0)
	return _pieces.mark(ground, preset)


## A layer with a scene tile in the column of each kind. In half of the games it is an actor too.
func _tiles(kinds: Array) -> Node:
	var source := TileSetScenesCollectionSource.new()
	var coin := source.create_scene_tile(_pieces.coin())
	var enemy := source.create_scene_tile(_pieces.enemy())
	var layer := TileMapLayer.new()
	layer.name = "Tiles"
	layer.add_to_group("tiles", true)
	layer.tile_set = TileSet.new()
	layer.tile_set.add_source(source, 0)
	for kind: String in kinds:
		var tile := enemy if kind == "tile_enemy" else coin
		layer.set_cell(Vector2i(Kinds.column(kind), 0), 0, Vector2i.ZERO, tile)
	return _pieces.mark(layer, StateComponent.PRESET_BREAKABLE_PROP) if _setup.under_main else layer

extends "../ops/game.gd"
## Adds hazards and drops to the small games of the operations' tests.

const DROPS := {dropped_properties = ["coins"], persistent_properties = []}


func hero(index := 0) -> Node:
	return WSRF.get_player(index)


## A player with these values on its component, which the level's file holds as its own.
func mortal(values := {}, x := 0.0, node_name := "Player") -> Node:
	var body := player(x, true, node_name)
	with(body.get_node("State"), values)
	body.scene_file_path = ""
	var place = body.position
	body.position = point(0)
	return with(instance(write_scene(PLAYER, body)), {name = node_name, position = place})


func open_with(values := {}, parts := [], site_values := {}) -> Node:
	return await open_scene(forest(site_values, [mortal(values)] + parts))


func hazard(x: float, y := 0.5, effect := WSRFHazard.EFFECT_DEATH, width := 1.0) -> Node:
	var node := with(WSRFHazard.new(), {name = "Hazard", effect = effect})
	return make("Area", "Danger", x, y, [box(width), node])


## Moves a player as a game's own code would, and lets it stand there for a moment.
func stand(x: float, y := 0.5, index := 0):
	hero(index).global_position = point(x, y)
	await physics_frames(15)


## Walks along the floor at 6 m a second, until the player is there or the condition holds.
func walk(x: float, until_then := func(): return false):
	while absf(where(hero()).x - x) > 0.06 and not until_then.call():
		hero().position += point(0.1 * signf(x - where(hero()).x))
		await get_tree().physics_frame


func safe_x(index := 0) -> float:
	return WSRF.get_safe_position(index).x / (32 if flat else 1)


## Each drop in the tree, as its x and its amounts.
func drops() -> Array:
	var found := []
	for drop in get_tree().root.find_children("*", "WSRFDrop", true, false):
		if not drop.owner.is_queued_for_deletion():
			found.append([roundi(where(drop.owner).x), drop.amounts])
	found.sort()
	return found


func die_at(x: float, coins: int, index := 0):
	await stand(x, 0.5, index)
	hero(index).coins = coins
	await ends(WSRF.report_death(index))

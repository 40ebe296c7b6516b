extends "base.gd"
## A player's nodes and its variables agree.

const ADD := """
	func add_weapon():
		if not weapon:
			return null
		var node := Spatial.new()
		node.set_meta("kind", weapon)
		$Hand.add_child(node)
		return node
"""
const WEAPON := """
	var weapon := "":
		set(value):
			weapon = value
			if held:
				held.queue_free()
			held = add_weapon()
"""
const SETTERS := {
	"held first": "\n\tvar held: Node" + WEAPON,
	"held last": WEAPON + "\tvar held: Node\n",
	"no variable":
	"""
	var weapon := "":
		set(value):
			if weapon == value:
				return
			weapon = value
			for old in $Hand.get_children():
				old.queue_free()
			add_weapon()
""",
}


func assert_holds(kind: String, note: String):
	await frames(1)
	var nodes := me().get_node("Hand").get_children()
	var kinds := nodes.map(func(node): return node.get_meta("kind"))
	assert_eq([me().weapon, kinds], [kind, [kind] if kind else []], note)
	if "held" in me():
		assert_eq(me().held, nodes[0] if nodes else null, note)


func play_with_weapons(first: String, is_kept: bool):
	for kind in SETTERS:
		var source: String = SETTERS[kind] + ADD + '\tfunc _ready(): weapon = "%s"' % first
		var values := {persistent_properties = ["weapon"] if is_kept else []}
		await start_over()
		await begin_with(hero(source, values, [make("Node", "Hand")]))
		me().weapon = "sword"
		await ends(WSRF.quick_save())
		for weapon in ["axe", "sword"]:
			me().weapon = weapon
			await ends(WSRF.quick_load())
			await assert_holds("sword" if is_kept else first, kind + ", loaded")
		for weapon in ["axe", "axe", "bow"]:
			me().weapon = weapon
			await ends(WSRF.respawn())
			await assert_holds(weapon if is_kept else first, kind + ", respawned")
		await ends(WSRF.rest(named("Camp")))
		await resume()
		await ends(WSRF.respawn())
		await assert_holds("bow" if is_kept else first, kind + ", continued")
		me().weapon = "axe"
		await ends(WSRF.new_game())
		await assert_holds(first, kind + ", in a new game")


func test_a_persistent_weapon_is_in_hand_once():
	await play_with_weapons("", true)


func test_a_persistent_weapon_that_replaced_the_first_is_in_hand_once():
	flat = true
	await play_with_weapons("stick", true)


func test_any_other_weapon_is_lost():
	await play_with_weapons("", false)


func test_any_other_weapon_gives_way_to_the_first():
	await play_with_weapons("stick", false)


func test_a_state_that_is_a_node_returns_to_the_first():
	var source := """
		@onready var state: Node = $Idle
		func die(frees: bool):
			if frees:
				state.free()
			state = Node.new()
			add_child(state)
	"""
	await begin_with(hero(source, {}, [make("Node", "Idle")]))
	for frees in [false, true]:
		me().die(frees)
		await ends(WSRF.respawn())
		assert_eq(me().state, named("Idle"))


func sockets() -> Array:
	var back := make("Node", "Back", 0, 0, [make("Node", "Sword")])
	return [make("Node", "Gear", 0, 0, [make("Node", "Hand"), back])]


func test_a_moved_weapon_stays_where_a_persistent_branch_says():
	for branch in ["Gear:", "Gear/Hand:", "Gear/Back:"]:
		await start_over()
		await begin_with(hero("", {persistent_properties = [branch]}, sockets()))
		named("Sword").reparent(named("Hand"))
		await ends(WSRF.respawn())
		assert_eq(named("Sword").get_parent(), named("Hand"), branch + " respawned")
		await ends(WSRF.quick_save())
		await ends(WSRF.new_game())
		assert_eq(named("Sword").get_parent(), named("Back"), branch + " in a new game")
		await ends(WSRF.quick_load())
		assert_eq(named("Sword").get_parent(), named("Hand"), branch + " loaded")
		await open_scene(MINES)
		assert_eq(named("Sword").get_parent(), named("Hand"), branch + " after a door")


func test_a_weapon_that_a_setter_moved_follows_its_variable():
	var source := """
		@onready var sword := $Gear/Back/Sword
		var is_drawn := false:
			set(value):
				is_drawn = value
				sword.reparent($Gear/Hand if value else $Gear/Back)
	"""
	for is_kept in [true, false]:
		await start_over()
		var values := {persistent_properties = ["is_drawn"] if is_kept else []}
		await begin_with(hero(source, values, sockets()))
		me().is_drawn = true
		await ends(WSRF.quick_save())
		for request in [WSRF.respawn, WSRF.quick_load]:
			await ends(request.call())
			var socket := named("Hand" if is_kept else "Back")
			assert_eq([me().is_drawn, named("Sword").get_parent()], [is_kept, socket])

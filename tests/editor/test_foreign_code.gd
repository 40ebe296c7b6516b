@tool
extends "base.gd"

# needs: editor, other-extension

const CHEST := """
	using Godot;
	namespace Game {
	public partial class Chest : Node3D, IOpenable {
		[Signal] public delegate void OpenedEventHandler(int coins);
		[Export] public int Coins { get; set; } = 5;
		[ExportGroup("Lid }")]
		[Export(PropertyHint.Range, "0,9")] private float _speed = 1f;
		private const int Most = 9;
		private static int _opened;
		private bool _isOpen; // private int _commented;
		private int _tries, _hits;
		private Sprite3D _lid;
		public string Owner_ { get; private set; } = "nobody; {";
		private readonly Dictionary<string, List<int>> _loot = new() { { "a", new() { 1 } } };
		private int[] _dials = { 1, 2 };
		public bool IsShut => !_isOpen;
		public int Twice { get { return Coins * 2; } }
		private enum Phase { Shut, Open }
		private Phase? _phase;
		private class Hinge { public float Angle; }
		public override void _Ready() { int local = 1; if (local > 0) { _lid = null; } }
		private void Open(int by = 0) => _isOpen = true;
	} }
"""


func open_level(part: Node, values := {}) -> Node:
	values = values.merged({behavior_preset = StateComponent.PRESET_PERMANENT_SHORTCUT})
	return await edit("level", level_3d([make("Node3D", "Chest", [part, state(values)])]))


func messages(root: Node) -> Array:
	var findings = WSRFEditor.health_check(root).filter(func(it): return it.code != "no_player")
	assert_eq(codes(findings), findings.map(func(_finding): return "unseen_state"))
	return findings.map(func(finding): return finding.message)


func test_names_the_csharp_members_that_a_save_misses():
	var root = await open_level(make("Node", "Lock"))
	var csharp = ClassDB.instantiate("OtherScript")
	csharp.text = CHEST
	root.get_node("Chest/Lock").set_script(csharp)
	var missed := ["_isOpen", "_tries", "_hits", "Owner_", "_loot", "_dials", "_phase"]
	var paths := missed.map(func(member): return "Lock:" + member)
	assert_has(messages(root)[0], "editor: %s. " % ", ".join(paths))

	var component: StateComponent = root.get_node("Chest/State")
	component.tracked_properties = paths.slice(1)
	assert_has(messages(root)[0], "editor: Lock:_isOpen. ")
	component.ignored_properties = paths.slice(0, 1)
	assert_eq(messages(root), [])
	root.get_node("Chest/Lock").set_script(null)


func test_names_a_node_of_another_extension_only_where_it_is_saved():
	var root = await open_level(make("NativeFoe", "Mimic"))
	assert_has(messages(root)[0], '"Mimic" is a NativeFoe of another extension')
	root.get_node("Chest/State").apply_behavior_preset(StateComponent.PRESET_ENEMY)
	assert_eq(messages(root), [])

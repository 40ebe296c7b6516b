## Values of every type that holds no object.
## `format_1/save.json` holds `plain()`, so its values stay as they are.

const TEXTS := ["", "plain", "int:3", 'q"\\/', "a\r\n\tb", "\u000b\u0001\u007f", "␛0041", "é勇🔥"]


static func plain() -> Array:
	var turned := Basis(Vector3(0.1, 0.2, 0.3), Vector3(4, 5, 6), Vector3(-7, 8, 1e-9))
	var ints: Array[int] = [1, 1 << 60]
	var rows: Array[Array] = [ints, []]
	var typed: Dictionary[StringName, float] = {&"z": 1.0, &"a": 0.1}
	var half_typed: Dictionary[int, Variant] = {2: "two", 1: 1}
	return (
		[null, true, false, 0, -3, (1 << 53) + 1, 999999999999, 0x7fffffffffffffff, 1 << 63]
		+ [3.0, 0.1, 1.0 / 3.0, 1e300, float_of(1), float_of(1 << 63), INF, -INF, NAN]
		+ [float_of(0x7ff8000000000123), char(0xfeff) + "marked", &"name", ^"A/B:c", ^"/root", ^""]
		+ TEXTS
		+ [Vector2(0.1, INF), Vector2i(-1, 2147483647), Rect2(1.5, 2, 3, 4), Rect2i(1, 2, 3, 4)]
		+ [Vector3(0.1, 2, 3), Vector3i(1, 2, 3), Vector4(0.1, 2, 3, 4), Vector4i(1, 2, 3, 4)]
		+ [Transform2D(Vector2(1, 2), Vector2(3, 4), Vector2(5, 0.6)), Plane(1, 2, 3, 0.4)]
		+ [Quaternion(0.1, 2, 3, 4), AABB(Vector3(1, 2, 3), Vector3(4, 5, 0.6)), turned]
		+ [Transform3D(turned, Vector3(9, 8, 0.7)), Color(0.1, 0.2, 3, 0.4)]
		+ [Projection(Transform3D(turned, Vector3(9, 8, 0.7)))]
		+ [PackedByteArray([0, 255, 7]), PackedInt32Array([-1, 2]), PackedInt64Array([1 << 62])]
		+ [PackedFloat32Array([0.1, -INF]), PackedFloat64Array([0.1]), PackedStringArray(TEXTS)]
		+ [PackedVector2Array([Vector2(1, 0.2)]), PackedVector3Array([Vector3(1, 2, 0.3)])]
		+ [PackedVector4Array([Vector4(1, 2, 3, 0.4)]), PackedColorArray([Color.PERU])]
		+ [PackedByteArray(), PackedVector2Array(), PackedStringArray([""]), [], {}]
		+ [
			ints,
			rows,
			typed,
			half_typed,
			{"z": 1, 2: 2.0, Vector2i(1, 2): [&"x"], [1]: {}, null: 0}
		]
	)


static func float_of(bits: int) -> float:
	return PackedInt64Array([bits]).to_byte_array().decode_double(0)


## The same for the same seed, in any process.
static func nested(seed_value: int, count: int) -> Array:
	var random := RandomNumberGenerator.new()
	random.seed = seed_value
	var leaves := plain()
	return range(count).map(func(_index): return _grow(random, leaves, 5))


static func _grow(random: RandomNumberGenerator, leaves: Array, depth: int):
	var leaf = leaves[random.randi() % leaves.size()]
	var bits := (random.randi() << 32) | random.randi()
	var size := range(random.randi() % 4)
	match random.randi() % (7 if depth > 0 else 3):
		0:
			return bits >> (random.randi() % 64)
		1:
			return float_of(bits)
		2:
			return leaf
		3:
			return Array(size.map(func(_index): return leaf), typeof(leaf), &"", null)
		4:
			var entries := {}
			for _index in size:
				entries[_grow(random, leaves, 0)] = _grow(random, leaves, depth - 1)
			return entries
	return size.map(func(_index): return _grow(random, leaves, depth - 1))

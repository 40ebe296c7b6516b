extends WSRFTest
## Writes small games that know nothing of WSRF as text, and surveys them.

const Survey := preload("res://addons/wsrf/editor/evidence/survey.gd")
const WALKER := """
	extends CharacterBody2D
	func _physics_process(_delta):
		velocity.x = Input.get_axis("ui_left", "ui_right") * 100
		move_and_slide()
	"""
const TAKEN := """
	extends Area2D
	func _ready():
		body_entered.connect(_on_touch)
	func _on_touch(body):
		body.add_coins(1)
		queue_free()
	"""
const HUNTER := """
	extends CharacterBody2D
	var hp := 3
	var target
	func _physics_process(_delta):
		if target:
			velocity = position.direction_to(target.position)
			move_and_slide()
	func take_damage(amount):
		hp -= amount
		if hp <= 0:
			queue_free()
	"""

## The folder of this test's game. The survey sees no other.
var game := "res://game_%d/" % Time.get_ticks_usec()
var survey: Survey


func before_each():
	for folder in DirAccess.get_directories_at("res://"):
		if folder != "addons":
			write_file("res://%s/.gdignore" % folder, "")
	DirAccess.make_dir_absolute(game)
	ProjectSettings.set_setting("application/run/main_scene", "")


## `@/` in the text stands for the game's folder.
func file(title, text):
	return write_file(game + title, text.dedent().replace("@/", game).strip_edges() + "\n")


## Each node is "Path Type", and then any of `script.gd`, `#group` and `property=value`. The type
## may be a scene, or `-` for an inherited node. The first is the root. `more` is added as it is.
func scene(title, nodes, more := ""):
	var files = {}
	var body = ""
	for node in nodes:
		var words = node.split(" ")
		var heading = '[node name="%s"' % words[0].get_file()
		if words[1].get_extension():
			heading += ' instance=ExtResource("%d")' % files.get_or_add(words[1], files.size())
		elif words[1] != "-":
			heading += ' type="%s"' % words[1]
		if body:
			heading += ' parent="%s"' % (words[0].get_base_dir() if "/" in words[0] else ".")
		var properties = ""
		for word in words.slice(2):
			var property = word.get_slice("=", 0) if "=" in word else "script"
			var value = word.get_slice("=", 1)
			if word.begins_with("#"):
				heading += ' groups=["%s"]' % word.substr(1)
				continue
			if value.get_extension() in ["gd", "cs", "tscn", "tres"]:
				value = 'ExtResource("%d")' % files.get_or_add(value, files.size())
			properties += "%s = %s\n" % [property, value]
		body += "%s]\n%s\n" % [heading, properties]
	var head = "[gd_scene format=3]\n\n"
	for path in files:
		var type = {gd = "Script", cs = "Script", tres = "Resource"}.get(
			path.get_extension(), "PackedScene"
		)
		head += '[ext_resource type="%s" path="@/%s" id="%d"]\n' % [type, path, files[path]]
	var inner = more.dedent() if "sub_resource" in more else ""
	return file(title + ".tscn", head + inner + "\n" + body + ("" if inner else more.dedent()))


## A scene with a picture, and a script of the same name.
func thing(title, source, parts := [], more := ""):
	file(title + ".gd", source)
	var type = source.get_slice("extends ", 1).get_slice("\n", 0)
	var root = "%s %s %s.gd" % [title.get_file().to_pascal_case(), type, title]
	var look = "Look MeshInstance3D" if "3D" in type else "Look Sprite2D"
	return scene(title, [root, look] + parts, more)


## A scene with ground, and an instance of each of these scenes.
func level(title, scenes, parts := []):
	var nodes = [title.get_file().to_pascal_case() + " Node2D", "Ground TileMapLayer"]
	for placed in scenes:
		nodes.append("%s %s.tscn" % [placed.get_file().to_pascal_case(), placed])
	return scene(title, nodes + parts)


func autoload(title, source):
	ProjectSettings.set_setting("autoload/" + title, "*" + file(title + ".gd", source))


func start_in(title):
	ProjectSettings.set_setting("application/run/main_scene", game + title + ".tscn")


## Each proposal by its file without the extension, and its node unless that is the root.
func proposals():
	survey = Survey.new()
	var found = {}
	for proposal in survey.finish():
		var key = proposal.scene.trim_prefix(game).get_basename()
		if proposal.role in ["setting", "autoload"]:
			key = proposal.node
		elif proposal.node != ".":
			key += ":" + proposal.node
		assert_false(key in found, "%s is proposed twice" % key)
		assert_true(proposal.reason.ends_with("."), key)
		found[key] = proposal
	return found


## All but the settings. An unticked role ends in `?`.
func assert_roles(expected):
	var found = proposals()
	var roles = {}
	for key in found:
		if found[key].role != "setting":
			roles[key] = found[key].role + ("" if found[key].sure else "?")
	for key in roles.merged(expected):
		var reason = found[key].reason if key in found else ""
		assert_eq(roles.get(key, ""), expected.get(key, ""), "%s. %s" % [key, reason])
	return found

@tool
extends AcceptDialog
## Preview Menu: the site's menu at the game's resolution, over its thumbnail.

const Rules := preload("../rules.gd")
const Thumbnails := preload("../thumbnails.gd")
const Look := preload("look.gd")
const MenuScreen := preload("menu_screen.gd")

var _site: RestSite
var _screen := SubViewport.new()


func _init(site: RestSite) -> void:
	_site = site
	title = "Preview Menu: " + site.get_title()
	ok_button_text = "Close"
	var game := Vector2(
		ProjectSettings.get_setting("display/window/size/viewport_width"),
		ProjectSettings.get_setting("display/window/size/viewport_height")
	)
	var room := Look.scaled(Vector2(960, 540))
	var holder := SubViewportContainer.new()
	holder.custom_minimum_size = game * minf(room.x / game.x, room.y / game.y)
	holder.stretch = true
	# In the editor, a container passes no input on by itself.
	holder.gui_input.connect(_screen.push_input)
	_screen.size_2d_override = game
	_screen.size_2d_override_stretch = true
	_screen.disable_3d = true
	holder.add_child(_screen)
	add_child(holder)


func _ready() -> void:
	var model := Rules.preview_menu(_site)
	if model == null:
		_say(_site.get_problems()[0].message)
		return
	if model.actions.is_empty():
		_say("This site has no actions, so players get no menu.")
		return
	if Thumbnails.locate(_site.thumbnail):
		var backdrop := TextureRect.new()
		backdrop.texture = load(_site.thumbnail) as Texture2D
		backdrop.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
		backdrop.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_COVERED
		backdrop.set_anchors_preset(Control.PRESET_FULL_RECT)
		_screen.add_child(backdrop)
	_screen.add_child(MenuScreen.new(_site))


func _say(message: String) -> void:
	_screen.get_parent().hide()
	add_child(Look.text(message, 420))

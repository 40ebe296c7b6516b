@tool
extends "base.gd"
## Add State puts the preset first for which the evidence speaks.

# needs: editor


func test_the_likely_preset_comes_first_and_is_chosen():
	var source = "extends StaticBody3D\nvar is_open := false\nfunc interact():\n\tis_open = true"
	var root = await edit("level", level_3d())
	statue(root).set_script(script("opens", source))
	var dialog = await command(Commands.Id.ADD_STATE, [statue(root)])
	var first = find_type("Tree", dialog)[0].get_root().get_first_child()
	assert_eq(first.get_text(0), "Permanent Shortcut")
	assert_eq(dialog.chosen(), StateComponent.PRESET_PERMANENT_SHORTCUT)
	dialog.hide()

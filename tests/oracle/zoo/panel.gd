extends PanelContainer

var presses := 0


func _on_button_toggled(_on):
	presses += 1


func press():
	%Button.button_pressed = not %Button.button_pressed


func type():
	%Code.text += "7"
	%Slider.value += 10


func note():
	%Log.text += "[b]Opened[/b]\n"
	%Items.add_item("Key")


func choose():
	%Choice.select(1)
	%Items.select(0)


func flip():
	%Tabs.current_tab = 1

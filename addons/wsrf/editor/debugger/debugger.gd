@tool
extends EditorDebuggerPlugin
## Gives each debugging session a tab, and carries its messages to and from the game.

const Tab := preload("tab.gd")
const PREFIX := "wsrf"

var _tabs: Dictionary[int, Tab] = {}


func _has_capture(prefix: String) -> bool:
	return prefix == PREFIX


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := Tab.new()
	tab.asked.connect(_send.bind(session_id))
	session.started.connect(tab.start)
	session.stopped.connect(tab.stop)
	session.add_session_tab(tab)
	_tabs[session_id] = tab
	if session.is_active():
		tab.start()


func _capture(message: String, data: Array, session_id: int) -> bool:
	match message:
		"wsrf:view":
			_tabs[session_id].show_view(data[0])
		"wsrf:operation":
			_tabs[session_id].show_operation(data[0])
		_:
			return false
	return true


func _send(message: String, arguments: Array, session_id: int) -> void:
	var session := get_session(session_id)
	if session.is_active():
		session.send_message("%s:%s" % [PREFIX, message], arguments)

extends CanvasLayer

@onready var health: ProgressBar = $Health
@onready var flasks: Label = $Flasks
@onready var embers: Label = $Embers
@onready var died: Label = $Died


func _process(_delta: float) -> void:
	var player := get_tree().get_first_node_in_group("player")
	health.value = player.get("health")
	flasks.text = "Flasks  %d / %d" % [Flasks.full, Flasks.capacity]
	embers.text = "Embers  %d" % player.get("embers")
	died.visible = health.value <= 0


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("quit") and not WSRF.is_busy():
		WSRF.quick_save().completed.connect(_on_saved)


func _on_saved(result: WSRFResult) -> void:
	if result.ok:
		get_tree().change_scene_to_file("res://ui/title.tscn")

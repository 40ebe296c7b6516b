extends CanvasLayer

@onready var health: ProgressBar = $Health
@onready var flasks: Label = $Flasks
@onready var embers: Label = $Embers
@onready var died: Label = $Died


func _ready() -> void:
	WSRF.player_died.connect(died.show.unbind(1))
	WSRF.player_settled.connect(died.hide.unbind(1))


func _process(_delta: float) -> void:
	var player := get_tree().get_first_node_in_group("player")
	health.max_value = player.get("max_health")
	health.value = player.get("health")
	flasks.text = "Flasks  %d / %d" % [player.get("flasks"), player.get("max_flasks")]
	embers.text = "Embers  %d" % player.get("embers")
	if Input.is_action_just_pressed("quit"):
		WSRF.end_game()

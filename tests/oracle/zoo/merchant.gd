extends Node

const Stats := preload("stats.gd")

@export var purse: Stats
@export var guild: Stats

var stock := {"potion": {"count": 3, "tags": ["red"]}, Vector2i(1, 2): [1, 2.0]}
var shelf: Array = stock.potion.tags
var prices := PackedInt32Array([5, 8])
var moods := {}
var mood: Mood
var anything = 1
var discount := func(price): return price


func _ready():
	moods = {calm = Mood.new(), angry = Mood.new()}
	moods.calm.next = moods.angry
	moods.angry.next = moods.calm
	mood = moods.calm


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for each in moods.values():
			each.next = null


func sell():
	stock.potion.count -= 1
	shelf.append("sold")
	prices[0] += 1
	purse.gold += 5
	purse.perks.append("haggler")


func insult():
	mood = mood.next
	mood.visits.append(mood.visits.size())


func restock():
	stock["elixir"] = {"count": 1}
	stock.erase(Vector2i(1, 2))
	anything = 1.0


func retire():
	purse = Stats.new()
	mood.memory = Mood.new()


class Mood:
	var next: Mood
	var memory: Mood
	var visits: Array[int] = []

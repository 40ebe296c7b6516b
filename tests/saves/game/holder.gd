extends Node2D

signal died

var value
var other
var health := 100
var counts: Array[int] = []
var friends: Array[Node] = []
var names: Dictionary[Vector2i, String] = {}

extends Node2D

@export var ware: Resource

var health := 100
var souls := 0
var value

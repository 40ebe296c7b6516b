extends Node

var gold := 0.0

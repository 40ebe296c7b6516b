extends Node

var current := 100

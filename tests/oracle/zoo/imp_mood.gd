extends Node

var is_angry := false

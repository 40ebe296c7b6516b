extends Node

var data

extends Node

var coins := 0
var souls := 0

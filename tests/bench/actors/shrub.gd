extends Node3D

var watcher: Node
var sway := 0.5
